# An image that runs relctl. BASE is any image with glibc 2.28 or later, bash and Python.
#   docker build --tag relctl .
#   docker run --rm --volume "$PWD:/work" relctl check dist
ARG BASE=python:3.12

FROM ${BASE} AS build
COPY . /source
WORKDIR /source
# A wheel that `./dev package` has already left in dist/ is used as it is. It is unpacked, not installed:
# each distribution's pip has its own idea of where a prefix's files go.
RUN { ls dist/relctl-*.whl || ./dev package; } && python3 -m zipfile --extract dist/relctl-*.whl /wheel && \
    mv /wheel/relctl-*.data/data /installed && chmod -R a+rx /installed

FROM ${BASE}
COPY --from=build /installed/bin/relctl /usr/local/bin/relctl
COPY --from=build /installed/lib/relctl /usr/local/lib/relctl
WORKDIR /work
ENTRYPOINT ["/usr/local/bin/relctl"]
