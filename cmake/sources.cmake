# Adds every source in the given folders, and in those below them, to a target. A new file needs no entry anywhere.
# A unity build makes one unit of each folder, so private names must be distinct within a target, as for .ci/tidy.py.
function(gpuperch_add_sources target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
    foreach(folder ${ARGN})
        file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*.cpp ${folder}/*.h)
        target_sources(${target} PRIVATE ${sources})
        foreach(source ${sources})
            cmake_path(GET source PARENT_PATH group)
            string(MAKE_C_IDENTIFIER "in/${group}" group)
            set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
        endforeach()
    endforeach()
endfunction()
