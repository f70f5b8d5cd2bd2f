#!/bin/sh
# The least that a cmd: program can be: for each line of JSON, a line of orders. These are the default ones.
while read -r message; do
    echo '{}'
done
