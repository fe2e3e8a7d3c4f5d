# Temporal, an S3 store and workers on one machine. See docs/fleet.md.
name: lesionlab

# These are not read from AWS_*, which may hold the keys of a real account.
x-keys: &keys
  AWS_ACCESS_KEY_ID: ${LESIONLAB_S3_ACCESS_KEY:?choose a key and put it in .env, as docs/fleet.md shows}
  AWS_SECRET_ACCESS_KEY: ${LESIONLAB_S3_SECRET_KEY:?choose a secret and put it in .env, as docs/fleet.md shows}

x-health: &health
  interval: 10s
  timeout: 5s
  retries: 3
  start_period: 2m

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  temporal:
    image: temporalio/temporal:1.7.0
    command:
      - server
      - start-dev
      - --ip=0.0.0.0
      - --port=7233
      - --ui-port=8233
      - --db-filename=/home/temporal/temporal.db
      - --dynamic-config-value=frontend.enableServerVersionCheck=false
    ports:
      - 127.0.0.1:7233:7233
      - 127.0.0.1:8233:8233
    volumes:
      - temporal:/home/temporal # a new volume takes this folder's owner, the image's user
    healthcheck:
      <<: *health
      test: [CMD, temporal, operator, namespace, describe, --namespace=default, "--address=127.0.0.1:7233"]
    restart: unless-stopped

  seaweedfs:
    image: chrislusf/seaweedfs:4.18
    command:
      - server
      # The image's entrypoint puts its own values of these four first.
      - -dir=/data
      - -volume.max=0
      - -master.volumePreallocate=false
      - -master.volumeSizeLimitMB=256
      # The master, volume server and filer ask for no credentials, so they stay inside the container.
      - -ip=127.0.0.1
      - -ip.bind=127.0.0.1
      - -master.port=9333
      - -master.port.grpc=19333
      - -master.telemetry=false
      - -volume.port=8080
      - -volume.port.grpc=18080
      - -volume.minFreeSpace=500MiB
      - -volume.preStopSeconds=0
      - -filer.port=8888
      - -filer.port.grpc=18888
      - -s3
      - -s3.ip.bind=0.0.0.0
      - -s3.port=8333
      - -s3.port.grpc=18333
      - -s3.port.iceberg=0
      - -s3.iam=false
    environment: *keys # with keys, anonymous requests are refused
    ports:
      - 127.0.0.1:8333:8333
    volumes:
      - seaweedfs:/data
    healthcheck:
      <<: *health
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8333/healthz"]
    stop_grace_period: 1m
    restart: unless-stopped

  # Makes the bucket and exits. A new SeaweedFS takes one write and holds the next while it warms
  # up, for long enough to fail a worker's probe, so this writes twice.
  bucket:
    <<: *confined
    build: .
    entrypoint: [sh, -ec]
    command:
      - |
        s3() {
          printf 'user = "%s:%s"\n' "$$AWS_ACCESS_KEY_ID" "$$AWS_SECRET_ACCESS_KEY" |
            curl --config - --silent --show-error --fail --max-time 60 --output /dev/null \
              --aws-sigv4 aws:amz:us-east-1:s3 --header 'x-amz-content-sha256: UNSIGNED-PAYLOAD' "$$@"
        }
        bucket=http://seaweedfs:8333/lesionlab
        s3 --head $$bucket 2>/dev/null || s3 --retry 5 --request PUT $$bucket
        s3 --retry 5 --request PUT --data x $$bucket/warm-up
        s3 --retry 5 --request PUT --data x $$bucket/warm-up
        s3 --retry 5 --request DELETE $$bucket/warm-up
    environment: *keys
    depends_on:
      seaweedfs: {condition: service_healthy}

  worker:
    <<: *confined
    build: .
    command:
      - worker
      - --temporal=temporal:7233
      - --store=s3://lesionlab/store
      - --cohorts=s3://lesionlab/cohorts
      - --cores=${LESIONLAB_WORKER_CORES:-2}
      - --memory=${LESIONLAB_WORKER_MEMORY:-2GB}
      - --listen=0.0.0.0:9464
      - --drain=25s
    environment:
      <<: *keys
      AWS_ENDPOINT_URL: http://seaweedfs:8333
      AWS_REGION: us-east-1
      AWS_EC2_METADATA_DISABLED: "true"
    depends_on:
      temporal: {condition: service_healthy}
      bucket: {condition: service_completed_successfully}
    healthcheck:
      <<: *health
      test: [CMD, curl, --silent, --show-error, --fail, "http://127.0.0.1:9464/readyz"]
    stop_grace_period: 40s # longer than --drain
    restart: unless-stopped

volumes:
  temporal:
  seaweedfs:
