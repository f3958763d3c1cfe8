set(CPACK_PACKAGE_CONTACT "gpuperch maintainers <maintainers@example.org>" CACHE STRING "The package's Maintainer")

# Debian wants these two in every package.
execute_process(COMMAND git -C ${PROJECT_SOURCE_DIR} log -1 --format=%cD
    OUTPUT_VARIABLE released OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT released)
    string(TIMESTAMP released "%a, %d %b %Y %H:%M:%S +0000" UTC)
endif()
file(WRITE ${generated}/changelog "gpuperch (${PROJECT_VERSION}) stable; urgency=medium\n\n"
    "  * Version ${PROJECT_VERSION}. README.md describes it.\n\n -- ${CPACK_PACKAGE_CONTACT}  ${released}\n")
execute_process(COMMAND gzip --force --best --no-name ${generated}/changelog COMMAND_ERROR_IS_FATAL ANY)
install(FILES ${generated}/changelog.gz DESTINATION share/doc/gpuperch)
install(FILES ${PROJECT_SOURCE_DIR}/NOTICE.md DESTINATION share/doc/gpuperch RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "desktop dashboard for GPU jobs on Kubernetes and YARN")
set(CPACK_PACKAGE_DESCRIPTION "Lists jobs with why each waits or has failed, submits them from a wizard or
the command line, and shows their TensorBoards through port-forwards that
mend themselves. It needs only a kubeconfig.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The first three are loaded while it runs, so no linker knows of them. Python and the recommended ones are the demo's.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, libqt6sql6-sqlite, qt6-svg-plugins | libqt6svg6 (<< 6.7), fonts-dejavu-core, python3")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, iproute2, iptables, libseccomp2, openssl, slirp4netns, socat, uidmap")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, krb5-user, openssh-client, qt6-wayland")
include(CPack)
