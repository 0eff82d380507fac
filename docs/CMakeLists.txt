# Makes this folder a project, so that Crosswright keeps its own reference true: go tool mage manual
cmake_minimum_required(VERSION 3.21)
project(crosswright-manual NONE)
