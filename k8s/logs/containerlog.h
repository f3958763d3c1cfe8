#pragma once

#include "k8s/api/apiclient.h"
#include "k8s/logs/logcursor.h"
#include "k8s/pods/podprocess.h"

namespace gpuperch::k8s {

class ContainerLog final : public LogReader
{
public:
    /// Of `query`, only the attempt and the starting point count.
    ContainerLog(ApiClient &client, PodContainer place, LogQuery query)
        : m_client(client), m_place(std::move(place)), m_query(std::move(query))
    {
    }

    void read(bool follows, const PieceHandler &onPieces, const Callback<void> &done) override;

private:
    ApiClient &m_client;
    const PodContainer m_place;
    const LogQuery m_query;
    LogCursor m_cursor;
    bool m_hasRead = false;
    bool m_wasAnswered = false; ///< In this reading.
    QObject m_requests;
};

} // namespace gpuperch::k8s
