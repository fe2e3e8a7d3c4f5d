version: "2"

run:
  timeout: 15m
  allow-parallel-runners: true

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - misspell # with no locale, so British spelling passes
    - nolintlint
    - revive
    - unconvert
    - unparam

  exclusions:
    presets:
      - std-error-handling # Close, Flush, Remove and printing
    rules:
      # Its successor describes only one of a task queue's partitions.
      - {path: worker/pollers.go, linters: [staticcheck], text: SA1019}

  settings:
    nolintlint:
      require-explanation: true
      require-specific: true

    revive:
      rules:
        - name: blank-imports
        - name: context-as-argument
          arguments:
            - allowTypesBefore: "*testing.T,testing.TB"
        - name: error-naming
        - name: error-return
        - name: errorf
        - name: increment-decrement
        - name: indent-error-flow
        - name: package-comments
        - name: range
        - name: receiver-naming
        - name: superfluous-else
        - name: unreachable-code
        - name: var-declaration
        - name: var-naming

    # Imports point one way: starter, worker, workflows, activities, then models
    # and infra. Infra may use the types of models.
    depguard:
      rules:
        server:
          files: ["$all", "!**/infra/temporal/embedded/**"]
          deny:
            - pkg: go.temporal.io/server
              desc: only infra/temporal/embedded imports the server, which is slow to build and link
        embedded:
          files: ["$all", "!**/infra/temporal/embedded/**", "!${config-path}/starter/**"]
          deny:
            - pkg: github.com/lesionlab/lesionlab/infra/temporal/embedded
              desc: only starter links the embedded server; test it through the binary in e2e
        testserver:
          files: ["!$test"]
          deny:
            - pkg: github.com/lesionlab/lesionlab/internal/testserver
              desc: it is for tests
        worker:
          files: ["${config-path}/worker/**"]
          deny:
            - &starter {pkg: github.com/lesionlab/lesionlab/starter, desc: imports point away from starter}
        workflows:
          files: ["${config-path}/workflows/**", "!$test"]
          deny:
            - *starter
            - &worker {pkg: github.com/lesionlab/lesionlab/worker, desc: imports point away from worker}
            - {pkg: github.com/lesionlab/lesionlab/infra, desc: workflows do no I/O}
            - {pkg: github.com/aws, desc: workflows do no I/O}
            - {pkg: os, desc: workflows do no I/O}
            - {pkg: io, desc: workflows do no I/O}
            - {pkg: net, desc: workflows do no I/O}
            - {pkg: syscall, desc: workflows do no I/O}
            - {pkg: go.temporal.io/sdk/client, desc: workflows do no I/O}
            - {pkg: log, desc: use workflow.GetLogger}
            - {pkg: go.uber.org/zap, desc: use workflow.GetLogger}
            - {pkg: math/rand, desc: workflows are deterministic}
            - {pkg: crypto/rand, desc: workflows are deterministic}
            - {pkg: sync, desc: workflows are deterministic}
        activities:
          files: ["${config-path}/activities/**", "!$test"]
          deny:
            - *starter
            - *worker
            - &workflows {pkg: github.com/lesionlab/lesionlab/workflows, desc: imports point away from workflows}
        infra:
          files: ["${config-path}/infra/**"]
          deny:
            - *starter
            - *worker
            - *workflows
            - &activities {pkg: github.com/lesionlab/lesionlab/activities, desc: imports point away from activities}
        models:
          files:
            - "${config-path}/models/**"
            - "!$test"
            # Code generators.
            - "!**/gen/**"
            - "!**/generate/**"
            - "!**/asm/**"
          deny:
            - *starter
            - *worker
            - *workflows
            - *activities
            - {pkg: github.com/lesionlab/lesionlab/infra, desc: models know nothing of the outside}
            - {pkg: go.temporal.io, desc: models know nothing of Temporal}
            - {pkg: github.com/aws, desc: models know nothing of S3}
            - {pkg: os, desc: models know nothing of files}
            - {pkg: net, desc: models know nothing of networks}
            - {pkg: flag, desc: models know nothing of flags}
            - {pkg: github.com/spf13, desc: models know nothing of flags}
