#pragma once

#include "models/result.h"

#include <QObject>
#include <QSize>

namespace gpuperch {

/// The standard streams of a process in a job. Output is fetched only as fast as its slots return.
class RemoteProcess : public QObject
{
    Q_OBJECT

public:
    using QObject::QObject;

    /// Only after started(), as are the next two.
    virtual void write(const QByteArray &bytes) = 0;
    virtual void closeInput() = 0;
    virtual void resize(QSize characters) = 0;
    /// True while much of what was written has yet to be sent.
    [[nodiscard]] virtual bool isCongested() const = 0;

signals:
    void started();
    void output(const QByteArray &bytes);
    void errorOutput(const QByteArray &bytes);
    /// The last signal: the exit status, or why there is none.
    void finished(const gpuperch::Result<int> &status);
};

} // namespace gpuperch
