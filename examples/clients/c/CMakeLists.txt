cmake_minimum_required(VERSION 3.16)
project(digger LANGUAGES C)

find_package(Rubble REQUIRED)
add_executable(digger digger.c)
target_link_libraries(digger PRIVATE Rubble::client)
