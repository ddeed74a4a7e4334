# A master, two workers and MinIO on one machine; docs/cluster.md has the commands.
name: brutus

x-brutus: &brutus
  image: brutus
  pull_policy: never
  environment:
    AWS_ENDPOINT_URL: http://minio:9000
    AWS_ACCESS_KEY_ID: brutus
    AWS_SECRET_ACCESS_KEY: &password ${MINIO_PASSWORD:?choose one of 8 characters or more}

services:
  master:
    <<: *brutus
    build: {context: .., dockerfile: docker/Dockerfile}
    hostname: master
    environment:
      SPARK_MASTER_OPTS: -Dspark.master.rest.enabled=false
    command: spark-class org.apache.spark.deploy.master.Master --host master
    ports: ["127.0.0.1:8080:8080"]

  worker:
    <<: *brutus
    command: >-
      spark-class org.apache.spark.deploy.worker.Worker
      --cores 2 --memory 2g --work-dir /tmp/work spark://master:7077
    deploy: {replicas: 2}
    depends_on: [master]

  minio:
    image: ${MINIO_IMAGE:-minio/minio:RELEASE.2025-09-07T16-13-09Z}
    command: server /data --console-address :9001
    environment:
      MINIO_ROOT_USER: brutus
      MINIO_ROOT_PASSWORD: *password
    ports: ["127.0.0.1:9000:9000", "127.0.0.1:9001:9001"]
    volumes: ["objects:/data"]

  # docker compose run submit JOB ...
  submit:
    <<: *brutus
    profiles: [submit]
    entrypoint:
      - tini
      - --
      - sh
      - -c
      - exec brutus submit --master spark://master:7077 --conf spark.driver.host=$$(hostname -i) "$$@"
      - submit
    depends_on: [worker, minio]

volumes:
  objects:
