#!/bin/sh
touch "$RAN"
awk -f "${0%/*}/law.awk"
