#include "app/cli/command.h"
#include "app/cli/runloading.h"
#include "models/results/rundiff.h"

namespace gpuperch::cli {

namespace {

Json diffJson(const RunDiff &diff)
{
    const auto sides = [](const RunDiff::Setting &setting) {
        return Json{{"before", setting.before ? Json(*setting.before) : Json()},
                    {"after", setting.after ? Json(*setting.after) : Json()}};
    };
    Json object{{"command", diff.command ? sides(*diff.command) : Json()},
                {"variables", Json::object()},
                {"resources", Json::object()},
                {"code", Json::array()}};
    for (const RunDiff::Setting &variable : diff.variables)
        object["variables"][jsonKey(variable.name)] = sides(variable);
    for (const RunDiff::Setting &resource : diff.resources)
        object["resources"][jsonKey(resource.name)] = sides(resource);
    for (const RunDiff::File &file : diff.files)
        object["code"].push_back({{"path", file.path},
                                  {"change", u"added removed changed"_s.split(u' ').value(file.change)},
                                  {"diff", file.hunks},
                                  {"remark", file.remark}});
    return object;
}

Result<void> runDiff(Invocation &invocation)
{
    const QStringList names = invocation.arguments();
    if (names.size() != 2 || names.contains(QString()))
        return badInput(Tr::tr("Name two runs, as in: gpuperch diff first second"));
    const Result<Connection> connection = invocation.connect();
    const Result<Run> before =
        connection.and_then([&](const Connection &open) { return loadRun(invocation, open, names[0]); });
    const Result<Run> after = before.and_then([&](const Run &) { return loadRun(invocation, *connection, names[1]); });
    if (!after)
        return failure(after.error());
    const auto compare = [&](QObject *owner, const auto &done) {
        compareRuns(*connection->cluster, *before, *after, owner, done);
    };
    return invocation.await<RunDiff>(compare).and_then([&](const RunDiff &diff) -> Result<void> {
        if (invocation.format != Format::Table)
            printData(invocation.format, diffJson(diff));
        else if (diff.isEmpty())
            note(Tr::tr("They have the same code, command, variables and resources."));
        else
            printText(diff.text());
        return diff.trouble.isEmpty() ? Result<void>() : failure({Error::Refused, diff.trouble});
    });
}

} // namespace

Command diffCommand()
{
    return {u"diff"_s,
            u"NAME NAME"_s,
            Tr::tr("Show how two runs differ in code, command, variables and resources."),
            {},
            runDiff};
}

} // namespace gpuperch::cli
