# Goes on until nothing more can be gained.
coverage_threshold:
  target_percentage: 100
# The shop's data is disposable.
drafts:
  allow: [write, delete, pay, send, sign_out]
