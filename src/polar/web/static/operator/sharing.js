// The participant's link, and the downloads.

import { get, request } from "../api.js";
import { button, h, toast } from "../dom.js";
import { load } from "../pictures.js";
import { modal } from "./modal.js";

const FILES = [
  ["Report", "report", "html"],
  ["Answers as a table", "export/csv", "csv"],
  ["Answers for Excel", "export/xlsx", "xlsx"],
  ["Everything as JSON", "export/json", "json"],
  ["Everything for MATLAB", "export/mat", "mat"],
  ["A copy of the study", "export/polar", "polar"],
];

export async function participantLink() {
  try {
    const { participant, local } = await get("links");
    const code = h("img.qr", { alt: "QR code of the link" });
    if (!local) await load(code, "links/qr");
    modal("Participant's page", () => [
      !local && code,
      h("p", h("a", { href: participant, target: "_blank" }, participant)),
      h(
        "p.hint",
        local
          ? [
              "This link works on this computer only. For a phone or tablet, start the server with ",
              h("code", "--host 0.0.0.0"),
              ".",
              !participant.includes("#") && [
                " Without ",
                h("code", "--tokens"),
                ", a participant at this computer can also open your page.",
              ],
            ]
          : "The link can only see and answer the open question.",
      ),
    ]);
  } catch (error) {
    toast(error.message);
  }
}

export function downloads(name) {
  const save = async (pressed, path, suffix) => {
    pressed.setAttribute("aria-busy", "true");
    const blob = await request(path)
      .then((response) => response.blob())
      .finally(() => pressed.removeAttribute("aria-busy"));
    const link = h("a", { href: URL.createObjectURL(blob), download: `${name}.${suffix}` });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
  };
  modal("Download", (attempt) =>
    h(
      "div.list",
      FILES.map(([label, path, suffix]) =>
        button([label, h("span.unit", ` .${suffix}`)], ({ currentTarget }) =>
          attempt(() => save(currentTarget, path, suffix)),
        ),
      ),
    ),
  );
}
