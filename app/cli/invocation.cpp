#include "app/cli/invocation.h"

#include "models/domain/names.h"

namespace gpuperch::cli {

JobRef Connection::job(const QString &name) const
{
    const qsizetype slash = name.indexOf(u'/');
    return cluster->qualified(slash > 0 && slash < name.size() - 1
                                  ? JobRef{nameSpace, name.sliced(slash + 1), {}, name.first(slash)}
                                  : JobRef{nameSpace, name});
}

Invocation::Invocation(const QCommandLineParser &parser, QStringList words, GlobalOptions options, Format format)
    : parser(parser),
      words(std::move(words)),
      options(std::move(options)),
      format(format),
      m_catalog(this->options.kubeconfig, this->options.readOnly, Catalog::DemoListing::WhenAlone)
{
    // A login command may print an address and a code for the user.
    LoginActivity &login = m_catalog.loginActivity();
    QObject::connect(&login, &LoginActivity::changed, &m_interrupts, [&login, told = QStringList()]() mutable {
        const QStringList lines = login.text().split(u'\n', Qt::SkipEmptyParts);
        for (const QString &line : lines) {
            if (!told.contains(line))
                note(line);
        }
        told = lines;
    });
}

QStringList Invocation::arguments() const
{
    return parser.positionalArguments().mid(1);
}

Result<QStringList> Invocation::jobNames() const
{
    QStringList names = arguments();
    if (names.size() > 1 && (names.first() == u"job" || names.first() == u"jobs"))
        names.removeFirst();
    if (names.isEmpty() || names.contains(QString()))
        return badInput(Tr::tr("Name a job. “gpuperch list” shows them."));
    return names;
}

Result<QString> Invocation::jobName() const
{
    return jobNames().and_then([](const QStringList &names) -> Result<QString> {
        if (names.size() > 1)
            return badInput(Tr::tr("This command takes one job, but got: %1.").arg(names.join(u", ")));
        return names.first();
    });
}

Result<Connection> Invocation::connect()
{
    return chosenContext().and_then([this](const QString &context) {
        if (context == demoContext && options.context.isEmpty() && options.kubeconfig.isEmpty()
            && !std::exchange(m_hasNamedDemo, true))
            note(Tr::tr("Using the demo cluster."));
        return connect(context);
    });
}

Result<Connection> Invocation::connect(const QString &context)
{
    return open(context).and_then([this](const std::shared_ptr<Cluster> &cluster) {
        return await<QString>([&](QObject *owner, const auto &done) { findNamespace(*cluster, owner, done); })
            .map([&cluster](const QString &nameSpace) { return Connection{cluster, nameSpace}; });
    });
}

Result<std::shared_ptr<Cluster>> Invocation::open(const QString &context)
{
    return m_catalog.open(context);
}

void Invocation::findNamespace(Cluster &cluster, QObject *owner, const Callback<QString> &done) const
{
    if (!cluster.namespaces())
        done(QString());
    else if (options.project.isEmpty())
        done(options.nameSpace.isEmpty() ? cluster.defaultNamespace() : options.nameSpace);
    else
        cluster.namespaces()->findProject(options.project, owner, done);
}

Result<QStringList> Invocation::chosenContexts()
{
    if (!options.allContexts)
        return options.contexts;
    return m_catalog.list().and_then([this](const ClusterListing &listing) -> Result<QStringList> {
        QStringList names = listing.names + options.contexts;
        names.removeDuplicates();
        if (!names.isEmpty())
            return names;
        // This says where it has looked.
        return chosenContext().map([](const QString &only) { return QStringList{only}; });
    });
}

Result<void> Invocation::withJob(const std::function<Result<void>(const Connection &, const JobRef &)> &act)
{
    return jobName().and_then([&](const QString &name) {
        return connect().and_then([&](const Connection &connection) { return act(connection, connection.job(name)); });
    });
}

Result<QString> Invocation::assumedNamespace()
{
    if (!options.nameSpace.isEmpty())
        return options.nameSpace;
    if (!options.project.isEmpty()) {
        const QString usual = usualNamespaceOf(options.project);
        warn(Tr::tr("Assumed that the project %1 has the namespace %2.").arg(options.project, usual));
        return usual;
    }
    const auto cluster = chosenContext().and_then([this](const QString &context) { return m_catalog.open(context); });
    if (cluster)
        return (*cluster)->defaultNamespace();
    if (!options.kubeconfig.isEmpty() || !options.context.isEmpty())
        return failure(cluster.error());
    warn(Tr::tr("Assumed the namespace default."));
    return u"default"_s;
}

Result<QString> Invocation::chosenContext()
{
    if (!options.context.isEmpty())
        return options.context;
    return m_catalog.list().and_then([this](const ClusterListing &listing) -> Result<QString> {
        if (!listing.current.isEmpty())
            return listing.current;
        if (!listing.names.isEmpty())
            return badInput(Tr::tr("The kubeconfig has no current context. Give --context with one of: %1.")
                                .arg(listing.names.join(u", ")));
        if (!options.kubeconfig.isEmpty())
            return badInput(Tr::tr("%1 defines no context. Choose another file.").arg(options.kubeconfig));
        const QString listed = qEnvironmentVariable("KUBECONFIG");
        return failure({Error::NotFound, Tr::tr("There is no kubeconfig with a context at %1. Give --kubeconfig FILE, "
                                                "or start the demo cluster with: gpuperch demo up")
                                             .arg(listed.isEmpty() ? u"~/.kube/config"_s : listed)});
    });
}

tl::unexpected<Error> Invocation::refusal() const
{
    return failure({Error::Refused, options.readOnly
                                        ? Tr::tr("This would change the cluster, which --read-only forbids.")
                                        : Tr::tr("This kind of cluster cannot do that.")});
}

} // namespace gpuperch::cli
