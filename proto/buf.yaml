version: v2
lint:
  use:
    - STANDARD
breaking:
  use:
    - FILE
