self-hosted-runner:
  labels:
    - intel-*
