# From the repository's root:  docker build -f docker/Dockerfile -t brutus .
FROM python:3.14-slim-bookworm

RUN apt-get update \
 && apt-get install -y --no-install-recommends openjdk-17-jre-headless procps tini \
 && rm -rf /var/lib/apt/lists/*

COPY pyproject.toml constraints.txt README.md LICENSE NOTICE.md /tmp/source/
COPY LICENSES /tmp/source/LICENSES
COPY brutus /tmp/source/brutus
RUN pip install --no-cache-dir --constraint /tmp/source/constraints.txt '/tmp/source[web]' \
 && rm -rf /tmp/source \
 && useradd --create-home --uid 10001 brutus

USER 10001
WORKDIR /home/brutus
# Brutus turns ONNX Runtime's telemetry off itself. This covers other programs in the image.
ENV PYSPARK_PYTHON=python3 ORT_DISABLE_TELEMETRY=1
# Compiles the kernels now, into the user's cache, so that no container pays for it.
RUN echo "Crews shut the roads." | brutus label

ENTRYPOINT ["tini", "--"]
CMD ["brutus", "--help"]
