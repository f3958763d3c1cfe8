# Few executables, because linking and Qt's headers are most of a test's build time. Each file is one CTest test.
add_compile_options(-UQT_NO_CAST_FROM_ASCII -O0)

add_library(gpuperch_testsupport STATIC
    support/await.h
    support/checkeddownloads.cpp support/checkeddownloads.h
    support/eventfile.h
    support/exporter.h
    support/fulldisk.h
    support/hostilejob.h
    support/knownjobs.h
    support/localshell.h
    support/logins.cpp support/logins.h
    support/manualclock.h
    support/process.cpp support/process.h
    support/queueprobe.h
    support/random.cpp support/random.h
    support/randomspec.cpp support/randomspec.h
    support/roles.cpp support/roles.h
    support/sampleledger.h
    support/scriptedserver.cpp support/scriptedserver.h
    support/secondcluster.cpp support/secondcluster.h
    support/slowlink.h
    support/suite.cpp support/suite.h
    support/testclass.cpp support/testclass.h
    support/testcluster.cpp support/testcluster.h
    support/testnode.h
    support/yarnreplay.h
)
target_link_libraries(gpuperch_testsupport PUBLIC gpuperch_app Qt6::Test)
target_compile_definitions(gpuperch_testsupport PRIVATE GPUPERCH_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_precompile_headers(gpuperch_testsupport PUBLIC ${GPUPERCH_CORE_HEADERS} <QProcess> <QTest>)

# Adds each FOLDER/NAME as a test of one tier, which is also its label:
#   pure     needs neither a cluster nor a display
#   window   needs a display
#   cluster  needs a cluster, and in gui/ a display too
function(gpuperch_add_suites target tier)
    foreach(suite ${ARGN})
        target_sources(${target} PRIVATE ${suite}test.cpp)
        get_filename_component(name ${suite} NAME)
        set(runner ${CMAKE_CURRENT_SOURCE_DIR}/support/run-suite)
        if(suite MATCHES "^gui/")
            list(APPEND runner --display)
        endif()
        add_test(NAME ${suite} COMMAND ${runner} $<TARGET_FILE:${target}> ${name})
        set_tests_properties(${suite} PROPERTIES LABELS ${tier})
        if(tier STREQUAL cluster)
            set_tests_properties(${suite} PROPERTIES RESOURCE_GROUPS clusters:1)
        endif()
    endforeach()
endfunction()

# The suites that need Go or Java are not registered: see controllers/run and yarn/run.
add_executable(gpuperch-tests support/main.cpp yarn/kerberostest.cpp
    controllers/kaitest.cpp controllers/kueuetest.cpp controllers/operatorstest.cpp controllers/stages.cpp controllers/stages.h
    controllers/prometheustest.cpp controllers/volcanotest.cpp bench/ledgerbench.cpp)
target_link_libraries(gpuperch-tests PRIVATE gpuperch_testsupport)
# unit/fuzzseeds calls these targets. Only fuzz/run needs their entry point, which is built here so that it is linted.
target_sources(gpuperch-tests PRIVATE
    fuzz/commandline.cpp fuzz/entry.cpp fuzz/escapes.cpp fuzz/events.cpp fuzz/framing.cpp fuzz/quantity.cpp
    fuzz/protobuf.cpp fuzz/streams.cpp fuzz/yaml.cpp)
set_source_files_properties(fuzz/entry.cpp PROPERTIES COMPILE_DEFINITIONS FUZZ_TARGET=quantity)
add_dependencies(gpuperch-tests gpuperch)
gpuperch_add_suites(gpuperch-tests pure
    unit/alerts
    unit/amounts
    unit/apiclient
    unit/capacity
    unit/classrules
    unit/clustertotals
    unit/commandline
    unit/comparison
    unit/controllerreplay
    unit/copies
    unit/credentials
    unit/destination
    unit/diagnosis
    unit/drafts
    unit/drain
    unit/events
    unit/failedwrites
    unit/fuzzseeds
    unit/heartbeat
    unit/history
    unit/importers
    unit/jobrow
    unit/jobtablemodel
    unit/json
    unit/kubeconfig
    unit/limits
    unit/listwatch
    unit/logbuffer
    unit/logcursor
    unit/loopback
    unit/managedclusters
    unit/matching
    unit/metrics
    unit/migrations
    unit/nodehealth
    unit/ownoutput
    unit/planner
    unit/preferences
    unit/projectfile
    unit/queues
    unit/quotachange
    unit/results
    unit/rights
    unit/roster
    unit/runaiwords
    unit/shellwords
    unit/snapshot
    unit/steps
    unit/streamrules
    unit/submitflags
    unit/sweeprun
    unit/usage
    unit/usagerecorder
    unit/utilisation
    unit/validation
    unit/webhook
    unit/yarnplan
    unit/yarnreplay
)
gpuperch_add_suites(gpuperch-tests cluster
    cluster/access
    cluster/boards
    cluster/classes
    cluster/clone
    cluster/completion
    cluster/containment
    cluster/devices
    cluster/distributed
    cluster/doctor
    cluster/ending
    cluster/files
    cluster/forecast
    cluster/forward
    cluster/gpuholders
    cluster/import
    cluster/interruption
    cluster/jobstate
    cluster/kinds
    cluster/kubeconfigs
    cluster/ledger
    cluster/lockeddown
    cluster/logs
    cluster/monitor
    cluster/nodes
    cluster/protobuf
    cluster/quotas
    cluster/quotaset
    cluster/run
    cluster/runresults
    cluster/samples
    cluster/secrets
    cluster/shell
    cluster/slowlink
    cluster/soak
    cluster/ssh
    cluster/stopping
    cluster/submit
    cluster/sweep
    cluster/wholecopy
    cluster/viewerlife
)

add_executable(gpuperch-gui-tests gui/main.cpp gui/desktop.cpp gui/desktop.h gui/screenshots.cpp yarn/realyarntest.cpp
    gui/pagewidths.cpp gui/tourwalk.cpp gui/tourwalk.h
    bench/logbench.cpp bench/pagebench.cpp bench/stalls.h bench/tablebench.cpp)
target_link_libraries(gpuperch-gui-tests PRIVATE gpuperch_testsupport gpuperch_widgets Qt6::DBus Qt6::WebEngineWidgets)
target_precompile_headers(gpuperch-gui-tests PRIVATE <QApplication> <QComboBox> <QLabel> <QLineEdit> <QPushButton>)
add_dependencies(gpuperch-gui-tests programs)
gpuperch_add_suites(gpuperch-gui-tests window gui/desktopscheme gui/look gui/pageguard gui/terminal)
gpuperch_add_suites(gpuperch-gui-tests cluster
    gui/alertspage
    gui/board
    gui/classpage
    gui/filesdialog
    gui/firstrun
    gui/gpuspage
    gui/joblist
    gui/jobpane
    gui/keyboard
    gui/looking
    gui/markup
    gui/nodespage
    gui/overview
    gui/pages
    gui/permissions
    gui/runs
    gui/sameobjects
    gui/saving
    gui/setup
    gui/severalclusters
    gui/tour
    gui/usagepage
    gui/wizard
)

add_test(NAME demo/lifecycle COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/demo/lifecycle)
# It makes a cluster of its own.
set_tests_properties(demo/lifecycle PROPERTIES LABELS demo)

# Both run the sample line that forwards this local port.
set_tests_properties(cluster/samples gui/sameobjects PROPERTIES RESOURCE_LOCK port-8888)

# Its browser misses its deadlines when other suites take the cores.
set_tests_properties(gui/board PROPERTIES RUN_SERIAL ON)

# The longest start first, so that none of them is left to run alone at the end.
set_tests_properties(cluster/viewerlife cluster/slowlink cluster/boards cluster/ending cluster/run demo/lifecycle PROPERTIES COST 100)
set_tests_properties(cluster/clone cluster/import cluster/interruption cluster/lockeddown cluster/stopping gui/jobpane gui/pages
    cluster/classes gui/tour gui/sameobjects gui/severalclusters PROPERTIES COST 50)

add_test(NAME manual/run COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/support/run-suite ${CMAKE_CURRENT_SOURCE_DIR}/manual/run $<TARGET_FILE:gpuperch>)
set_tests_properties(manual/run PROPERTIES LABELS cluster RESOURCE_GROUPS clusters:1 COST 100 TIMEOUT 3600)
