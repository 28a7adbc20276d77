"""`referee diff`: the settings in which two rule books differ, and the moves."""
