add_library(gpuperch_yarn STATIC
    api/address.cpp api/address.h
    api/poller.cpp api/poller.h
    api/replies.cpp api/replies.h
    api/restclient.cpp api/restclient.h
    examination.cpp examination.h
    jobs/application.cpp jobs/application.h
    jobs/applicationfeed.cpp jobs/applicationfeed.h
    jobs/inspection.cpp jobs/inspection.h
    jobs/jobrow.cpp jobs/jobrow.h
    jobs/nodelogs.cpp jobs/nodelogs.h
    jobs/yarnjobs.cpp jobs/yarnjobs.h
    jobs/yarnlogs.cpp jobs/yarnlogs.h
    serviceforward.cpp serviceforward.h
    submit/boardsecret.cpp submit/boardsecret.h
    submit/escaping.cpp submit/escaping.h
    submit/planner.cpp submit/planner.h
    submit/service.cpp submit/service.h
    submit/serviceoutput.cpp submit/serviceoutput.h
    submit/servicerules.cpp submit/servicerules.h
    submit/wiring.cpp submit/wiring.h
    submit/yarnsubmitter.cpp submit/yarnsubmitter.h
    yarncapacity.cpp yarncapacity.h
    yarncluster.cpp yarncluster.h
)
target_link_libraries(gpuperch_yarn PUBLIC gpuperch_models gpuperch_net)
target_precompile_headers(gpuperch_yarn PRIVATE ${GPUPERCH_CORE_HEADERS} <tl/expected.hpp>)
