"""Schemathesis makes requests from the OpenAPI document."""

import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

SLOW = ("/api/status", "/api/plots", "/api/report", "/api/export")  # and take nothing but a name from a list


def test_no_request_is_a_server_error(api):
    schema = schemathesis.openapi.from_dict(api.request("GET", "/openapi.json").json)
    operations = [found.ok() for found in schema.get_all_operations()]
    assert len(operations) > 20
    for operation in operations:
        if not operation.path.startswith(SLOW):
            exercise(api, operation)


def exercise(api, operation):
    @settings(max_examples=12, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
    @given(operation.as_strategy() | operation.as_strategy(generation_mode=GenerationMode.NEGATIVE))
    def check(case):
        # Random numbers would nearly all be refused as stale, before they reach anything else.
        state = api.state
        if "answer" in operation.path and state["question"] and state["question"]["stage"] == "ready":
            api.run()
        current = {"wait": 0, "revision": state["revision"]} | (api.turn if state["question"] else {})
        for part in (case.body, case.query):
            if isinstance(part, dict):
                part.update(
                    {key: value for key, value in current.items() if type(part.get(key)) in (int, float)}
                )
        checks = [not_a_server_error, status_code_conformance, response_schema_conformance]
        case.call_and_validate(base_url=api.url, checks=checks, proxies={"http": ""})

    check()
