#!/bin/sh
# Compiles the adapter against the jar whose path is the argument.
set -eu
mvn --quiet --batch-mode dependency:copy-dependencies -f ../../../adapters/java/pom.xml \
  -DoutputDirectory="$PWD/target/dependency"
javac -encoding UTF-8 -d target/classes -cp "target/dependency/*:$1" \
  Main.java ../../../adapters/java/src/Protocol.java
