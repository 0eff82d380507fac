package jvm

const testsUnit = "tests"
