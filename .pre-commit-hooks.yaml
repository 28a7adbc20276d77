- id: referee-check
  name: referee check
  description: Fails on a game that is illegal or cannot be judged.
  entry: referee check --format concise --no-log
  language: python
  files: (?i)\.pdn$
  # One process reads the baseline and gives one summary. It uses more cores if it needs them.
  require_serial: true
