# The fuzzers, which tests/fuzz/run builds with Clang. They link the program's own libraries, so no list of sources can
# go out of date.
foreach(name commandline escapes events framing protobuf quantity streams yaml)
    add_executable(fuzz-${name} entry.cpp ${name}.cpp)
    target_compile_definitions(fuzz-${name} PRIVATE FUZZ_TARGET=${name})
    target_compile_options(fuzz-${name} PRIVATE -UQT_NO_CAST_FROM_ASCII)
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
    target_link_libraries(fuzz-${name} PRIVATE gpuperch_models)
endforeach()
target_link_libraries(fuzz-framing PRIVATE gpuperch_k8s CURL::libcurl)
target_link_libraries(fuzz-protobuf PRIVATE gpuperch_k8s)
target_link_libraries(fuzz-streams PRIVATE gpuperch_k8s)
