add_library(gpuperch_net STATIC
    easyhandle.cpp easyhandle.h
    http.cpp http.h
    linuxpeer.cpp
    localpeer.h
    localstream.cpp localstream.h
    loopbacklistener.cpp loopbacklistener.h
    multihandle.cpp multihandle.h
    networkthread.cpp networkthread.h
    proxy.cpp proxy.h
    request.h
    requestguard.cpp requestguard.h
    spdy.cpp spdy.h
    tcprelay.cpp tcprelay.h
    websocket.cpp websocket.h
    websockethandshake.cpp websockethandshake.h
)
target_link_libraries(gpuperch_net PUBLIC Qt6::Core Qt6::Network PRIVATE CURL::libcurl ${WSLAY_LIBRARY})
target_precompile_headers(gpuperch_net PRIVATE ${GPUPERCH_CORE_HEADERS})
