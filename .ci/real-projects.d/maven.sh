# Maven and Gradle. Each Maven module's own list is in its target/listed.txt.

install_jvm_clients() {
    micromamba create --quiet --yes --no-deps --prefix "$PWD/gradle" --channel conda-forge gradle=9.3.1
    command -v mvn > /dev/null || micromamba create --quiet --yes --prefix "$PWD/maven" --channel conda-forge maven
}
once jvm-tools install_jvm_clients
export PATH=$PATH:$root/jvm-tools/maven/bin

# Writes the dependencies that are given as GROUP:ARTIFACT[:VERSION[:SCOPE[:MORE XML]]].
dependencies() {
    echo '<dependencies>'
    for each in "$@"; do
        IFS=: read -r group artifact version scope more <<< "$each"
        echo "<dependency><groupId>$group</groupId><artifactId>$artifact</artifactId>"
        echo "${version:+<version>$version</version>}${scope:+<scope>$scope</scope>}$more</dependency>"
    done
    echo '</dependencies>'
}

boms() {
    echo "<dependencyManagement>$(dependencies "${@/%/:import:<type>pom</type>}")</dependencyManagement>"
}

parent() {
    echo "<parent><groupId>$1</groupId><artifactId>$2</artifactId><version>$3</version>${4:-}</parent>"
}

# Usage: pom FOLDER ARTIFACT XML...
pom() {
    mkdir -p "$1"
    printf '%s\n' "<project><modelVersion>4.0.0</modelVersion><artifactId>$2</artifactId>" "${@:3}" '</project>' > "$1/pom.xml"
}

list_modules() {
    mvn --batch-mode --quiet "$@" org.apache.maven.plugins:maven-dependency-plugin:3.8.1:list \
        -DoutputFile=target/listed.txt
}

own='<groupId>com.example</groupId><version>1.0</version><licenses><license><name>MIT</name></license></licenses>'

make_spring() {
    local boot=org.springframework.boot:spring-boot-starter above
    above=$(parent com.example shop 1.0)
    pom . shop "$own" "$(parent org.springframework.boot spring-boot-starter-parent 3.5.16 '<relativePath/>')" \
        '<packaging>pom</packaging><modules><module>core</module><module>web</module><module>jobs</module></modules>' \
        "$(dependencies "$boot-test::test" org.projectlombok:lombok::provided)"
    pom core core "$above" "$(dependencies "$boot-data-jpa" "$boot-validation" org.postgresql:postgresql::runtime com.h2database:h2::test)"
    pom web web "$above" "$(dependencies 'com.example:core:${project.version}' "$boot-web" "$boot-security" "$boot-actuator" \
        'org.springframework.boot:spring-boot-devtools::runtime:<optional>true</optional>')"
    pom jobs jobs "$above" "$(dependencies 'com.example:core:${project.version}' "$boot-webflux" "$boot-data-redis" \
        'com.example.print:pdf-press:2.0')"
    # The one library that must be stopped.
    pom "$list.agpl" pdf-press '<groupId>com.example.print</groupId><version>2.0</version>' \
        '<licenses><license><name>GNU Affero General Public License v3</name></license></licenses>'
    (cd "$list.agpl" && mvn --batch-mode --quiet install)
    list_modules compile
}

make_quarkus() {
    pom . service "$own" "$(boms io.quarkus:quarkus-bom:3.33.2)" \
        "$(dependencies io.quarkus:quarkus-{rest-jackson,hibernate-orm-panache,jdbc-postgresql,cache} io.quarkus:quarkus-junit::test)"
    list_modules
}

make_pipeline() {
    pom . pipeline "$own" '<properties><kafka>4.1.1</kafka></properties>' "$(boms io.grpc:grpc-bom:1.85.1 software.amazon.awssdk:bom:2.59.7)" \
        "$(dependencies 'org.apache.kafka:kafka-clients:${kafka}' org.apache.poi:poi-ooxml:5.5.1 io.grpc:grpc-{netty,protobuf} \
            software.amazon.awssdk:s3 org.bouncycastle:bcpkix-jdk18on:1.81 org.apache.hadoop:hadoop-common:3.4.2:provided \
            'org.glassfish.jersey.core:jersey-server:3.1.11::<exclusions><exclusion><groupId>jakarta.validation</groupId><artifactId>*</artifactId></exclusion></exclusions>')" \
        '<profiles><profile><id>tests</id><activation><activeByDefault>true</activeByDefault></activation>' \
        "$(dependencies org.testcontainers:postgresql:1.21.4:test)" '</profile></profiles>'
    list_modules
}

make_gradle() {
    echo 'rootProject.name = "service"' > settings.gradle
    cat > build.gradle <<'GRADLE'
plugins { id "java" }
repositories { mavenCentral() }
dependencyLocking { lockAllConfigurations() }
dependencies {
    implementation "com.google.guava:guava:33.5.0-jre"
    implementation "com.fasterxml.jackson.core:jackson-databind:2.21.4"
    implementation "org.apache.poi:poi-ooxml:5.5.1"
    testImplementation "junit:junit:4.13.2"
}
tasks.register("listed") {
    def lists = [ships: configurations.runtimeClasspath, build: configurations.compileClasspath, dev: configurations.testRuntimeClasspath]
    def scopes = [:]
    lists.each { scope, each ->
        each.files
        each.incoming.resolutionResult.allComponents.findAll { it.id instanceof ModuleComponentIdentifier }
            .each { scopes.putIfAbsent("${it.id.group}:${it.id.module}@${it.id.version}".toString(), scope) }
    }
    doLast { scopes.each { release, scope -> println "$release $scope" } }
}
GRADLE
    local gradle=("$root/jvm-tools/gradle/bin/gradle" --no-daemon --quiet)
    "${gradle[@]}" dependencies --write-locks --write-verification-metadata sha256 > /dev/null
    "${gradle[@]}" listed > "$list.scopes"
    touch "$list.archives"
    rm -rf .gradle build
}

once maven/spring make_spring
once maven/quarkus make_quarkus
once maven/pipeline make_pipeline
once more/gradle make_gradle
