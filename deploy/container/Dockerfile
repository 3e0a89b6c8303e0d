# The context is the folder with the release's .deb:
#   docker build -f deploy/container/Dockerfile -t IMAGE dist
# The executable holds the CUDA runtime and the host lends its driver, so no CUDA image is needed.
FROM debian:12-slim

# tripfleet-rented needs curl to end its instance.
RUN --mount=type=bind,target=/dist apt-get update \
 && apt-get install -y --no-install-recommends /dist/tripfleet_*.deb ca-certificates curl \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --create-home tripfleet

ENV NVIDIA_VISIBLE_DEVICES=all NVIDIA_DRIVER_CAPABILITIES=compute,utility
USER 10001:10001
WORKDIR /home/tripfleet
# There is no ENTRYPOINT, so that a provider's start command replaces all of this.
CMD ["tripfleet", "worker"]
