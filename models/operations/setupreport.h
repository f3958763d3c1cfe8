#pragma once

#include "base/result.h"
#include "models/domain/setupchecks.h"

#include <QList>
#include <QObject>

#include <memory>

namespace gpuperch {

class Cluster;
struct FleetView;

/// The outcome of one check of the set-up.
struct CheckResult
{
    enum Topic { Config, Route, Login, Rights, Gpus, Forwarding, Features };
    enum Verdict { Ok, Warning, Failed, Skipped };

    Topic topic = Config;
    Verdict verdict = Ok;
    QString message; ///< What was found and what to fix, on one line or several.
    QString detail;  ///< As in Error.

    [[nodiscard]] static CheckResult failing(Topic topic, const Error &error);
};

// These names are the command line's contract, and so are never translated.
[[nodiscard]] QString nameOf(CheckResult::Topic topic);
[[nodiscard]] QString nameOf(CheckResult::Verdict verdict);

[[nodiscard]] CheckResult gpuCheckResult(const FleetView &fleet);

/// Runs the set-up checks once and collects their results, on the main thread. The caller owns it, and destroying it
/// cancels the remaining checks.
class SetupReport : public QObject
{
    Q_OBJECT

public:
    /// `cluster` is the result of opening a context. Some findings are available at once.
    SetupReport(const Result<std::shared_ptr<Cluster>> &cluster, const QString &nameSpace);
    ~SetupReport() override;

    /// Returns the results so far, in the order of their topics.
    [[nodiscard]] const QList<CheckResult> &findings() const { return m_findings; }
    [[nodiscard]] bool isFinished() const { return m_findings.size() > CheckResult::Features; }
    [[nodiscard]] bool hasFailed() const;
    /// Returns a row for each line of the findings: the topic, the verdict and the line. A finding's further lines
    /// leave the first two empty.
    [[nodiscard]] QList<QStringList> table() const;

signals:
    void changed();

private:
    void skipTheRest(const QString &reason);

    QList<CheckResult> m_findings;
    // m_cluster is declared first, so that the requests are cancelled before it is destroyed.
    std::shared_ptr<Cluster> m_cluster;
    QObject m_requests;
};

} // namespace gpuperch
