# Maven and Gradle.
