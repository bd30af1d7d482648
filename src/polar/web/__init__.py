"""The server: an HTTP API, the operator's and participant's pages, and the way to the robot."""
