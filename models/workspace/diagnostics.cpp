#include "models/workspace/diagnostics.h"

#include "base/logging.h"
#include "models/workspace/workspace.h"

#include <QSysInfo>

namespace gpuperch {

QString diagnosticsOf(const Workspace &workspace)
{
    static const QStringList states{u"loading"_s, u"live"_s, u"stale"_s, u"unavailable"_s};
    const FeedStatus &status = workspace.jobs().status();
    QStringList lines{
        u"gpuperch %1 on Qt %2"_s.arg(QCoreApplication::applicationVersion(), QLatin1StringView(qVersion())),
        u"System: %1, %2"_s.arg(QSysInfo::prettyProductName(), QSysInfo::currentCpuArchitecture()),
        u"Context: %1"_s.arg(workspace.context()),
        u"Namespace: %1"_s.arg(workspace.nameSpace().isEmpty() ? u"all"_s : workspace.nameSpace()),
        u"Jobs: %1, %2"_s.arg(QString::number(workspace.jobs().count(StateGroup::All)), states[status.state]),
    };
    if (const std::optional<Error> error = workspace.problem() ? workspace.problem() : status.error)
        lines.append("Problem: "_L1 + logSummaryOf(*error));
    return (lines << QString() << recentLogLines()).join(u'\n') + u'\n';
}

} // namespace gpuperch
