#include "app/cli/command.h"
#include "app/cli/forwarding.h"
#include "base/json.h"
#include "models/formats/imports/importedfile.h"
#include "models/operations/connect.h"

namespace gpuperch::cli {
namespace {

using BoardAction = void (BoardControl::*)(const JobRef &, QObject *, Callback<void>);

BucketAccess bucketFrom(const QCommandLineParser &parser)
{
    return {parser.value(u"bucket-secret"_s), parser.value(u"bucket-endpoint"_s)};
}

Result<QList<BoardSpec>> specsInFile(const QString &path)
{
    const Result<ImportedFile> file = readImportFile(path).and_then(recogniseImport);
    if (!file)
        return badInput(path + ": "_L1 + file.error().message);
    if (file->kind != ImportedFile::Boards)
        return badInput(Tr::tr("%1 has no “outputs”, so it is not an mlpipeline-ui-metadata.json. For jobs and "
                               "manifests, use: gpuperch submit -f")
                            .arg(path));
    std::ranges::for_each(file->line.warnings, warn);
    return file->boards;
}

Result<QStringList> sourceNames(Invocation &invocation)
{
    return invocation.jobNames().and_then([&](const QStringList &names) -> Result<QStringList> {
        // What is mistyped is refused without a connection, wherever that can be.
        if (std::ranges::none_of(names, [](const QString &name) { return name.startsWith("sweep/"_L1); }))
            return names;
        return invocation.connect().and_then(
            [&](const Connection &connection) { return withSweepsExpanded(invocation, connection, names); });
    });
}

Result<QList<BoardSpec>> specsFrom(Invocation &invocation)
{
    if (invocation.parser.isSet(u"f"_s)) {
        if (!invocation.arguments().isEmpty() || invocation.parser.values(u"f"_s).size() > 1)
            return badInput(Tr::tr("Give one file with -f, or names, but not both."));
        return specsInFile(invocation.parser.value(u"f"_s));
    }
    return sourceNames(invocation).and_then([](QStringList names) -> Result<QList<BoardSpec>> {
        names.removeDuplicates();
        BoardSpec spec;
        for (const QString &name : std::as_const(names)) {
            const Result<BoardSource> source = BoardSource::parse(name);
            if (!source)
                return failure(source.error());
            spec.sources.append(*source);
        }
        return QList{spec};
    });
}

Result<QList<JobRef>> boardsFor(Invocation &invocation, const Connection &connection, BoardSpec spec)
{
    const QCommandLineParser &parser = invocation.parser;
    Cluster &cluster = *connection.cluster;
    if (spec.sources.size() == 1 && spec.sources.first().kind == BoardSource::Job) {
        const JobRef job{connection.nameSpace, spec.sources.first().name};
        if (parser.isSet(u"tensorboard-image"_s)
            || (!parser.isSet(u"logdir"_s) && bucketFrom(parser) != BucketAccess()))
            return badInput(Tr::tr("The image of a job's TensorBoard cannot be changed here, and a bucket's Secret and "
                                   "endpoint can be given only with --logdir."));
        if (!parser.isSet(u"logdir"_s))
            return QList{job};
        if (!cluster.boardControl())
            return invocation.refusal();
        const auto change = [&](QObject *owner, const auto &done) {
            cluster.control()->setLogDir(job, parser.value(u"logdir"_s), bucketFrom(parser), owner, done);
        };
        return invocation.await<void>(change).map([&job] { return QList{job}; });
    }
    if (parser.isSet(u"logdir"_s))
        return badInput(Tr::tr("--logdir changes one job's TensorBoard. Name that job alone."));
    const bool areJobs = std::ranges::count(spec.sources, BoardSource::Job, &BoardSource::kind) == spec.sources.size();
    if (!cluster.boardControl() && (invocation.options.readOnly || !areJobs))
        return invocation.refusal();
    spec.nameSpace = connection.nameSpace;
    spec.bucket = bucketFrom(parser);
    if (parser.isSet(u"tensorboard-image"_s))
        spec.image = parser.value(u"tensorboard-image"_s);
    const auto provide = [&](QObject *owner, const auto &done) { provideBoards(cluster, spec, owner, done); };
    return invocation.await<BoardChoice>(provide).map([](const BoardChoice &choice) {
        if (!choice.whyApart.isEmpty())
            warn(choice.whyApart);
        return choice.boards;
    });
}

Result<void> controlBoards(Invocation &invocation, BoardAction action, const QString &verb)
{
    const Result<QStringList> names = sourceNames(invocation);
    const Result<Connection> connection =
        names.and_then([&](const QStringList &) { return invocation.connectFor(&Cluster::boardControl); });
    if (!connection)
        return failure(connection.error());
    BoardControl *control = connection->cluster->boardControl();
    return forEachName(invocation, *names, verb,
                       [&](const QString &name, QObject *owner, const Callback<CreatedObject> &done) {
                           (control->*action)({connection->nameSpace, name}, owner,
                                              giving({u"TensorBoard"_s, name, connection->nameSpace}, done));
                       });
}

Result<void> runTensorboard(Invocation &invocation)
{
    const QCommandLineParser &parser = invocation.parser;
    if (int{parser.isSet(u"stop"_s)} + int{parser.isSet(u"restart"_s)} + int{parser.isSet(u"delete"_s)}
            + int{parser.isSet(u"logdir"_s) || parser.isSet(u"f"_s)}
        > 1)
        return badInput(Tr::tr("Give only one of --stop, --restart and --delete, with the names of TensorBoards."));
    if (parser.isSet(u"stop"_s))
        return controlBoards(invocation, &BoardControl::stop, Tr::tr("stopped"));
    if (parser.isSet(u"restart"_s))
        return controlBoards(invocation, &BoardControl::restart, Tr::tr("restarted"));
    if (parser.isSet(u"delete"_s))
        return controlBoards(invocation, &BoardControl::remove, Tr::tr("deleted"));

    const Result<quint16> port = portFrom(parser.value(u"port"_s));
    const Result<QList<BoardSpec>> specs = port.and_then([&](quint16) { return specsFrom(invocation); });
    const Result<Connection> connection = specs.and_then([&](const auto &) { return connectForForwards(invocation); });
    if (!connection)
        return failure(connection.error());
    QList<JobRef> boards;
    for (const BoardSpec &spec : *specs) {
        const Result<QList<JobRef>> provided = boardsFor(invocation, *connection, spec);
        if (!provided)
            return failure(provided.error());
        boards += *provided;
    }
    return invocation.await<void>([&](QObject *owner, const Callback<void> &stop) {
        for (qsizetype index = 0; index < boards.size(); ++index)
            forwardBoard(*connection->cluster->forwards(), boards[index], index == 0 ? *port : quint16{0}, owner, stop);
    });
}

Result<Sharing> sharingFrom(const QCommandLineParser &parser)
{
    const qsizetype way = QStringList{u"nodeport"_s, u"loadbalancer"_s, u"ingress"_s, u"traefik"_s}.indexOf(
        parser.value(u"via"_s).toLower());
    if (way < 0)
        return badInput(Tr::tr("Give --via with nodeport, loadbalancer, ingress or traefik; or --stop."));
    return Sharing{static_cast<Sharing::Way>(way), parser.value(u"prefix"_s), parser.value(u"host"_s),
                   parser.value(u"ingress-class"_s)}
        .checked();
}

Result<void> runShare(Invocation &invocation)
{
    if (invocation.parser.isSet(u"stop"_s))
        return controlBoards(invocation, &BoardControl::unshare, Tr::tr("no longer shared"));
    const Result<QString> name = invocation.jobName();
    const Result<Sharing> sharing = name.and_then([&](const QString &) { return sharingFrom(invocation.parser); });
    const Result<Connection> connection =
        sharing.and_then([&](const Sharing &) { return invocation.connectFor(&Cluster::boardControl); });
    if (!connection)
        return failure(connection.error());
    BoardControl *control = connection->cluster->boardControl();
    const auto share = [&](QObject *owner, const auto &done) {
        control->share({connection->nameSpace, *name}, *sharing, owner, done);
    };
    return invocation.await<QString>(share).map([&](const QString &url) {
        (sharing->prefix.isEmpty() ? note : warn)(sharing->audience());
        if (url.startsWith(u'/'))
            note(sharing->way == Sharing::LoadBalancer
                     ? Tr::tr("“gpuperch list tensorboards” shows the address once the load balancer has one.")
                     : Tr::tr("Add this path to the address of the cluster's web entrance (its ingress)."));
        if (invocation.format == Format::Table)
            printLine(url);
        else
            printData(invocation.format, Json{{"url", url}});
    });
}

} // namespace

Command tensorboardCommand()
{
    return {
        u"tensorboard"_s,
        u"NAME|sweep/NAME|pvc/CLAIM[:PATH]|s3://…|gs://… ... | -f METADATA"_s,
        Tr::tr("Print the local URL of a TensorBoard, and forward it until interrupted. Several sources are compared."),
        {{u"port"_s, Tr::tr("The local port; by default any free one."), u"N"_s, u"0"_s},
         {{u"f"_s, u"file"_s},
          Tr::tr("Open the TensorBoards that a Kubeflow Pipelines mlpipeline-ui-metadata.json describes; - is standard "
                 "input."),
          u"FILE"_s},
         {u"logdir"_s, Tr::tr("First point the job's TensorBoard at this directory, for everybody."), u"DIR"_s},
         {u"bucket-secret"_s, Tr::tr("The Secret with a bucket's login."), u"SECRET"_s},
         {u"bucket-endpoint"_s, Tr::tr("A bucket's S3 server."), u"URL"_s},
         {u"tensorboard-image"_s, Tr::tr("The image of a TensorBoard that belongs to no job."), u"IMAGE"_s},
         {u"stop"_s, Tr::tr("Stop it until somebody connects again.")},
         {u"restart"_s, Tr::tr("Restart it, so that it reads the logs afresh.")},
         {u"delete"_s, Tr::tr("Delete it. Jobs and logs stay.")}},
        runTensorboard};
}

Command shareCommand()
{
    return {u"share"_s,
            u"NAME --via WAY | NAME --stop"_s,
            Tr::tr("Let others reach a job's TensorBoard, and print its URL."),
            {{u"via"_s, Tr::tr("nodeport, loadbalancer, ingress or traefik."), u"WAY"_s},
             {u"prefix"_s, Tr::tr("A fixed path, which anybody can open. By default it is /tfboard-NAME/SECRET."),
              u"PATH"_s},
             {u"host"_s, Tr::tr("The host name, for ingress and traefik."), u"HOST"_s},
             {u"ingress-class"_s, Tr::tr("Which ingress class to use, if the cluster has no default."), u"CLASS"_s},
             {u"stop"_s, Tr::tr("End the sharing.")}},
            runShare};
}

} // namespace gpuperch::cli
