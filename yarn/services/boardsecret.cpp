#include "yarn/services/boardsecret.h"

#include "base/text.h"

#include <QRegularExpression>
#include <QUuid>

namespace gpuperch::yarn {
namespace {

QString boardLaunchCommand(const Service &service)
{
    return textAt(service.component(boardComponent), "launch_command");
}

Json withBoardAddress(Service service, const QString &command, const QString &link)
{
    service.setIn(boardComponent, {u"launch_command"_s}, command);
    service.set({u"quicklinks"_s, u"Tensorboard"_s}, link);
    return service.json();
}

} // namespace

Json withBoardSecret(const Json &service)
{
    // Somebody's own command may be a script, which would not take the flag.
    static const QRegularExpression planned(uR"(\Atensorboard --logdir \S+ --host 0\.0\.0\.0 --port \d+\z)"_s);
    const QString command = boardLaunchCommand(Service(service));
    if (!command.contains(planned))
        return service;
    const QString path = u'/' + QUuid::createUuid().toString(QUuid::Id128);
    return withBoardAddress(Service(service), command + " --path_prefix "_L1 + path,
                            textAt(service, "quicklinks.Tensorboard") + path + u'/');
}

Json withoutBoardSecret(const Json &service)
{
    static const QRegularExpression secret(uR"( --path_prefix (/[0-9a-f]{32})\z)"_s);
    const QString command = boardLaunchCommand(Service(service));
    const QRegularExpressionMatch match = secret.match(command);
    if (!match.hasMatch())
        return service;
    return withBoardAddress(Service(service), command.first(match.capturedStart()),
                            textAt(service, "quicklinks.Tensorboard").remove(match.captured(1) + u'/'));
}

QString boardPrefixOf(const Service &service)
{
    static const QRegularExpression flag(uR"(--path_prefix[ =]+['"]?((?:/[\w.~-]+)+))"_s);
    return flag.match(boardLaunchCommand(service)).captured(1);
}

} // namespace gpuperch::yarn
