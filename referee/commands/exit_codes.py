"""What the exit codes mean. docs/reference/commands.md lists them for users."""

ILLEGAL = 1
USAGE_ERROR = 2
UNJUDGED = 3
INTERNAL_ERROR = 70
INTERRUPTED = 130
CLOSED_PIPE = 141
