# A master, two workers and an S3 server on one machine; docs/cluster.md has the commands.
name: brutus

x-keys: &keys
  AWS_ACCESS_KEY_ID: brutus
  AWS_SECRET_ACCESS_KEY: ${S3_SECRET:?choose a secret key for the S3 server}

x-brutus: &brutus
  image: brutus
  pull_policy: never
  environment:
    <<: *keys
    AWS_ENDPOINT_URL_S3: http://s3:8333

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

  s3:
    image: chrislusf/seaweedfs:4.18
    # Only the S3 gateway asks for keys, so the other services keep to the container's loopback.
    command: >-
      server -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.volumePreallocate=false
      -s3 -s3.ip.bind=0.0.0.0 -s3.port.iceberg=0
    environment: *keys
    ports: ["127.0.0.1:8333:8333"]
    volumes: ["seaweedfs:/data"]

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
    depends_on: [worker, s3]

volumes:
  seaweedfs:
