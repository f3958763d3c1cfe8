# A project of its own, which tests/fuzz/run builds with Clang: only the parsers, and not the whole program.
cmake_minimum_required(VERSION 3.25)
project(gpuperch-fuzz LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# Qt's headers are most of the work.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
get_filename_component(ROOT ../.. ABSOLUTE)
include_directories(${ROOT})
add_compile_options(-O1 -gline-tables-only -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all
    -D_GLIBCXX_ASSERTIONS -Wno-deprecated-declarations)
add_link_options(-fsanitize=address,undefined,fuzzer)

find_package(Qt6 6.4 REQUIRED COMPONENTS Core Network)
find_package(CURL REQUIRED)
find_package(simdjson REQUIRED)
find_package(yaml-cpp REQUIRED)
link_libraries(Qt6::Core Qt6::Network)

function(add_fuzz_target name)
    list(TRANSFORM ARGN REPLACE ".+" "${ROOT}/\\0.cpp")
    add_executable(${name} entry.cpp ${name}.cpp ${ARGN})
    target_compile_definitions(${name} PRIVATE FUZZ_TARGET=${name})
endfunction()

add_fuzz_target(quantity models/quantity)
add_fuzz_target(commandline
    models/boards/bucket models/duration models/localuser models/quantity models/shellwords models/text
    models/submit/clusterfacts models/submit/extrasrules models/submit/flagtable models/submit/inputrules
    models/submit/jobspec models/submit/logdir models/submit/optionlist models/submit/submitflags
    models/submit/validation models/submit/volumeflags models/submit/volumerules)
add_fuzz_target(yaml k8s/api/yamlreader k8s/api/yamlwriter models/import/syntaxhint models/text)
target_link_libraries(yaml yaml-cpp)
add_fuzz_target(escapes models/history/plainlog models/logs/escapeparser models/logs/logbuffer models/logs/textstyle)
add_fuzz_target(framing k8s/api/jsonview net/easyhandle net/multihandle net/proxy net/websockethandshake)
set_target_properties(framing PROPERTIES AUTOMOC ON)
target_link_libraries(framing CURL::libcurl simdjson::simdjson)
add_fuzz_target(streams k8s/volumes/filetree models/text models/volumes/filesession net/requestguard net/spdy)
set_target_properties(streams PROPERTIES AUTOMOC ON)
