max_iterations: 4
coverage_threshold:
  target_percentage: 100
drafts:
  allow: [write]
  test_module: ../fixtures.js
