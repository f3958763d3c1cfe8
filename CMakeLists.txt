cmake_minimum_required(VERSION 3.25)
project(gpuperch VERSION 0.1.0 LANGUAGES CXX)

include(cmake/toolchain.cmake)
include(cmake/sources.cmake)

find_package(Qt6 6.4 REQUIRED COMPONENTS Core DBus Gui Network Widgets Svg WebEngineWidgets Test)
find_package(CURL 7.77 REQUIRED)
find_package(LibArchive REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(simdjson REQUIRED)
find_package(tl-expected REQUIRED)
find_package(yaml-cpp REQUIRED)
find_library(WSLAY_LIBRARY wslay REQUIRED)
find_library(VTERM_LIBRARY vterm REQUIRED)

# One library a folder, so that the linker enforces the layers (docs/architecture.md).
add_subdirectory(base)
add_subdirectory(platform)
add_subdirectory(net)
add_subdirectory(models)
add_subdirectory(k8s)
add_subdirectory(yarn)
add_subdirectory(widgets)
add_subdirectory(app)

include(resources/translations.cmake)
add_subdirectory(packaging/install)

option(BUILD_TESTING "Build the tests" ON)
if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()
