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
    HADOOP_CONF_DIR=/etc/hadoop/conf \
    QUARKUS_HTTP_HOST=0.0.0.0 \
    JAVA_OPTS=-XX:MaxRAMPercentage=60
USER 10001:10001
WORKDIR /home/bobbin
EXPOSE 8080
ENTRYPOINT ["bobbin"]
CMD ["serve"]
