#include "app/cli/classoutput.h"
#include "app/cli/command.h"
#include "base/duration.h"
#include "models/domain/names.h"
#include "models/feeds/jobstore.h"
#include "models/formats/roster/roster.h"
#include "models/operations/endclass.h"
#include "models/operations/jobcontroller.h"
#include "models/rules/classes/classnames.h"
#include "models/storage/history.h"
#include "models/storage/userdata.h"

#include <QDateTime>

namespace gpuperch::cli {

namespace {

/// Returns the options that go with a verb.
QList<QCommandLineOption> classOptionsOf(const QString &verb)
{
    const QCommandLineOption dryRun{u"dry-run"_s, Tr::tr("create, end: say what would happen, and change nothing.")};
    if (verb == u"status")
        return {{u"csv"_s, Tr::tr("status: print CSV, for a spreadsheet.")}};
    if (verb == u"end")
        return {{u"delete-volumes"_s, Tr::tr("end: delete the namespaces too, with every volume and file.")},
                {u"discard-log"_s, Tr::tr("end: do not save the stopped jobs' logs on this computer first.")},
                dryRun};
    return {
        {u"roster"_s, Tr::tr("create: the students, as CSV with a column id, username, login or email."), u"FILE"_s},
        {u"gpus"_s, Tr::tr("create: how many GPUs each student may hold at a time."), u"N"_s},
        {u"out"_s, Tr::tr("create: the folder for the students' kubeconfigs."), u"DIR"_s},
        {u"id-column"_s, Tr::tr("create: the heading of the column that gives the IDs."), u"HEADING"_s},
        {u"volume-size"_s, Tr::tr("create: the size of each student's volume; 10Gi by default."), u"SIZE"_s},
        {u"storage-class"_s, Tr::tr("create: the storage class of those volumes."), u"CLASS"_s},
        {u"valid-for"_s, Tr::tr("create: how long the kubeconfigs work; 120d by default."), u"TIME"_s},
        {u"renew"_s, Tr::tr("create: give everybody on the roster a new kubeconfig.")},
        dryRun};
}

QList<QCommandLineOption> allClassOptions()
{
    QList<QCommandLineOption> create = classOptionsOf(u"create"_s);
    create.removeLast();
    return create + classOptionsOf(u"status"_s) + classOptionsOf(u"end"_s);
}

Result<Course> loadCourse(Invocation &invocation, Cluster &cluster, const QString &name)
{
    if (!cluster.classes())
        return failure({Error::Refused, Tr::tr("This kind of cluster has no classes.")});
    return invocation.await<Course>(
        [&](QObject *owner, const auto &done) { cluster.classes()->fetchClass(name, owner, done); });
}

Result<QList<Standing>> loadStandings(Invocation &invocation, Cluster &cluster, const QList<Seat> &seats)
{
    const auto list = [&cluster](QObject *owner, const auto &done) { listJobs(cluster.jobs(), {}, owner, done); };
    return invocation.await<Listing<JobPtr>>(list).map([&seats](const Listing<JobPtr> &jobs) {
        if (jobs.status.error)
            warn(jobs.status.error->message);
        return standingsOf(seats, jobs.rows, QDateTime::currentSecsSinceEpoch());
    });
}

/// Returns `settings` with what the flags change.
Result<ClassSettings> withClassFlags(ClassSettings settings, const QCommandLineParser &parser)
{
    const auto valueOr = [&parser](const QString &flag, const QString &usual) {
        return parser.isSet(flag) ? parser.value(flag) : usual;
    };
    const QString gpus = valueOr(u"gpus"_s, QString::number(settings.gpus));
    settings.gpus = isCount(gpus) ? gpus.toInt() : -1;
    settings.volumeSize = valueOr(u"volume-size"_s, settings.volumeSize);
    settings.storageClass = valueOr(u"storage-class"_s, settings.storageClass);
    settings.validity =
        parseDuration(valueOr(u"valid-for"_s, exactDurationText(settings.validity))).value_or(std::chrono::seconds());
    return checkClassSettings(settings).map([&settings] { return settings; });
}

Result<void> carryOutEnrolment(Invocation &invocation, Cluster &cluster, const Enrolment &enrolment,
                               const Course &before)
{
    const bool isDryRun = invocation.parser.isSet(u"dry-run"_s);
    const Result<QList<Admission>> admissions =
        isDryRun ? planEnrolment(*cluster.classControl(), enrolment, before.seats, QDateTime::currentSecsSinceEpoch())
                 : invocation.await<QList<Admission>>(
                       [&](QObject *owner, const auto &done) { enrol(cluster, enrolment, owner, showProgress, done); });
    showProgress({});
    return admissions.map([&](const QList<Admission> &all) {
        printAdmissions(invocation.format, enrolment.settings.name, all);
        note(isDryRun ? Tr::tr("Nothing was changed.") : enrolmentSummary(enrolment, all));
        if (const QString warning = kubeconfigWarning(enrolment, all); !isDryRun && !warning.isEmpty())
            warn(warning);
        if (!before.seats.isEmpty() && before.settings.gpus != enrolment.settings.gpus)
            warn(Tr::tr(
                "Only students who are added get the new number of GPUs. “gpuperch quota set” changes the others'."));
    });
}

Result<void> createClass(Invocation &invocation, const QString &name)
{
    const QCommandLineParser &parser = invocation.parser;
    if (parser.value(u"roster"_s).isEmpty() || parser.value(u"out"_s).isEmpty())
        return badInput(Tr::tr("Use: gpuperch class create NAME --roster FILE --gpus N --out DIR"));
    const Result<QByteArray> file = withClassFlags({.name = name}, parser).and_then([&parser](const ClassSettings &) {
        return readRosterFile(parser.value(u"roster"_s));
    });
    const Result<Connection> connection =
        file.and_then([&invocation](const QByteArray &) { return invocation.connectFor(&Cluster::classControl); });
    if (!connection)
        return failure(connection.error());
    const Result<Course> found = loadCourse(invocation, *connection->cluster, name);
    if (const Result<void> looked = ignoringNotFound(found); !looked)
        return looked;
    if (!found && !parser.isSet(u"gpus"_s))
        return badInput(Tr::tr("Say how many GPUs each student may hold, as with --gpus 1."));
    const Course before = found.value_or(Course{{.name = name}});
    return parseRoster(*file, {parser.value(u"id-column"_s), before.settings.idColumn})
        .and_then([&](const Roster &roster) {
            if (roster.idColumns.size() > 1)
                note(Tr::tr("The IDs are those under “%1”. --id-column chooses among: %2.")
                         .arg(roster.idColumn, roster.idColumns.join(u", ")));
            return withClassFlags(before.settings, parser).and_then([&](ClassSettings settings) {
                settings.idColumn = roster.idColumn;
                return carryOutEnrolment(invocation, *connection->cluster,
                                         {settings, roster.students, parser.value(u"out"_s), parser.isSet(u"renew"_s)},
                                         before);
            });
        });
}

Result<void> showClass(Invocation &invocation, const QString &name)
{
    const bool isCsv = invocation.parser.isSet(u"csv"_s);
    if (isCsv && invocation.format != Format::Table)
        return badInput(Tr::tr("Give --csv or --output, but not both."));
    return invocation.connect().and_then([&](const Connection &connection) {
        return loadCourse(invocation, *connection.cluster, name)
            .and_then(
                [&](const Course &course) { return loadStandings(invocation, *connection.cluster, course.seats); })
            .map([&](const QList<Standing> &standings) {
                isCsv ? printRaw(standingsCsv(standings)) : printStandings(invocation.format, standings);
            });
    });
}

Result<QList<Seat>> seatsNamed(const Course &course, const QStringList &ids)
{
    QList<Seat> seats;
    for (const QString &id : ids) {
        const auto seat = std::ranges::find(course.seats, Student{id.normalized(QString::NormalizationForm_KC)}.key(),
                                            [](const Seat &each) { return each.student.key(); });
        if (seat == course.seats.end())
            return failure(
                {Error::NotFound, Tr::tr("There is no student %1 in %2. “gpuperch class status %2” lists them.")
                                      .arg(id, course.settings.name)});
        if (!seats.contains(*seat))
            seats.append(*seat);
    }
    return ids.isEmpty() ? course.seats : seats;
}

Result<void> carryOutEnding(Invocation &invocation, const std::shared_ptr<Cluster> &cluster, const ClassEnding &ending)
{
    History history(historyFolder());
    JobController controller(history);
    QObject::connect(&controller, &JobController::warned, warn);
    Result<void> ended = invocation.await<void>(
        [&](QObject *owner, const auto &done) { endClass(cluster, controller, ending, owner, showProgress, done); });
    showProgress({});
    if (!ended && ended.error().kind == Error::Incompatible)
        ended.error().message += u' ' + Tr::tr("To go ahead without the log, add --discard-log.");
    return ended;
}

Result<void> closeClass(Invocation &invocation, const QString &name, const QStringList &ids)
{
    const QCommandLineParser &parser = invocation.parser;
    return invocation.connectFor(&Cluster::classControl).and_then([&](const Connection &connection) -> Result<void> {
        const Result<QList<Seat>> seats =
            loadCourse(invocation, *connection.cluster, name).and_then([&ids](const Course &course) {
                return seatsNamed(course, ids);
            });
        const Result<QList<Standing>> standings = seats.and_then(
            [&](const QList<Seat> &chosen) { return loadStandings(invocation, *connection.cluster, chosen); });
        if (!standings)
            return failure(standings.error());
        const ClassEnding ending{name, *seats, parser.isSet(u"delete-volumes"_s), !parser.isSet(u"discard-log"_s)};
        note(endingConsequences(*standings, ending.deletesVolumes));
        if (parser.isSet(u"dry-run"_s)) {
            printStandings(invocation.format, *standings);
            note(Tr::tr("Nothing was changed."));
            return {};
        }
        return carryOutEnding(invocation, connection.cluster, ending).map([&] {
            printEnding(invocation.format, ending);
        });
    });
}

Result<void> runClass(Invocation &invocation)
{
    const QStringList words = invocation.arguments();
    const QString verb = words.value(0);
    if (verb == u"end" ? words.size() < 2 : words.size() != 2 || (verb != u"create" && verb != u"status"))
        return badInput(
            Tr::tr("Use: gpuperch class create NAME --roster FILE --gpus N --out DIR | status NAME | end NAME"));
    const QList<QCommandLineOption> fitting = classOptionsOf(verb);
    for (const QCommandLineOption &option : allClassOptions()) {
        if (invocation.parser.isSet(option)
            && std::ranges::count(fitting, option.names(), &QCommandLineOption::names) == 0)
            return badInput(Tr::tr("--%1 does not go with “class %2”.").arg(option.names().first(), verb));
    }
    if (verb == u"create")
        return createClass(invocation, words[1]);
    return verb == u"status" ? showClass(invocation, words[1]) : closeClass(invocation, words[1], words.mid(2));
}

} // namespace

Command classCommand()
{
    return {u"class"_s, u"create NAME --roster FILE --gpus N --out DIR | status NAME | end NAME [ID...]"_s,
            Tr::tr("Give each student on a roster a namespace and a kubeconfig, see who is stuck, and end the class."),
            allClassOptions(), runClass};
}

} // namespace gpuperch::cli
