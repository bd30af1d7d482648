"""Sizes past which POLAR refuses. All lie well above real use."""

PARAMETERS = 100
VALUES = 200  # of one Levels or Choice
LABELS = 20
NEW = 16
REMEMBERED = 16
ANSWERS = 10_000  # in force, with a ranking of k counting k - 1
EARLIER = 50
VALIDATION = 100  # pairs or actions in one round
CONSTRAINTS = 100
CONSTRAINT_CHARACTERS = 500
NOTE_CHARACTERS = 10_000
MEDIA_BYTES = 50_000_000
SETTINGS_BYTES = 1_000_000
COSPAR_ACTIONS = 1_000_000
COSPAR_VALUES = 2_000  # of one parameter
ROIAL_CANDIDATES = 200_000
COVARIANCE_ACTIONS = 5_000
