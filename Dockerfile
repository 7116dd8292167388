FROM eclipse-temurin:17-jdk AS build
WORKDIR /src
COPY . .
RUN ./mvnw -B --no-transfer-progress -Dquick -Ptarball -Dmaven.test.skip package \
    && mkdir /opt/bobbin \
    && tar -xzf target/bobbin-*.tar.gz -C /opt/bobbin --strip-components=1

FROM eclipse-temurin:17-jre
# Hadoop's client fails for a user id that has no name.
RUN groupadd --gid 10001 bobbin && useradd --uid 10001 --gid 10001 --create-home bobbin
# Mount your own jars at /opt/bobbin/extra-jars, or copy them there in an image that starts FROM this one.
COPY --from=build /opt/bobbin /opt/bobbin
ENV PATH=/opt/bobbin/bin:$PATH \
    BOBBIN_CLASS_CACHE=/opt/bobbin/class-cache \
    HADOOP_CONF_DIR=/etc/hadoop/conf \
    QUARKUS_HTTP_HOST=0.0.0.0 \
    JAVA_OPTS=-XX:MaxRAMPercentage=60
# The demo leaves the archive of classes from which the service starts. It stays root's, so that no pod can change it.
# The demo would wait for ever if the builder's host name did not resolve. The image then goes without an archive.
RUN if getent hosts "$(uname -n)" >/dev/null && bobbin demo >/dev/null; then \
      timeout 600 sh -c 'until [ -f "$BOBBIN_CLASS_CACHE"/*/demo.done ]; do sleep 1; done'; \
    fi \
    && mkdir -p "$BOBBIN_CLASS_CACHE" && chmod -R a+rX "$BOBBIN_CLASS_CACHE" \
    && rm -rf /tmp/hadoop* /tmp/hsperfdata_root
USER 10001:10001
WORKDIR /home/bobbin
EXPOSE 8080
ENTRYPOINT ["bobbin"]
CMD ["serve"]
