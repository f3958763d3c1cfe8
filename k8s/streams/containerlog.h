#pragma once

#include "k8s/api/apireader.h"
#include "k8s/streams/logcursor.h"
#include "k8s/streams/podprocess.h"

namespace gpuperch::k8s {

/// Reads one container's log. Each read() resumes where the last one ended. `reader` must outlive it.
class ContainerLog final : public LogReader
{
public:
    /// Of `query`, only the attempt and the starting point are used.
    ContainerLog(ApiReader &reader, PodContainer place, LogQuery query)
        : m_reader(reader), m_place(std::move(place)), m_query(std::move(query))
    {
    }

    void read(bool follows, const PieceHandler &onPieces, const Callback<void> &done) override;

private:
    ApiReader &m_reader;
    const PodContainer m_place;
    const LogQuery m_query;
    LogCursor m_cursor;
    bool m_hasRead = false;
    bool m_wasAnswered = false; ///< The server has answered the current read().
    QObject m_requests;
};

} // namespace gpuperch::k8s
