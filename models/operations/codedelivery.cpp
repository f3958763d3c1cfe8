#include "models/operations/codedelivery.h"

#include "base/logging.h"
#include "base/steps.h"
#include "base/text.h"
#include "models/code/codememory.h"
#include "models/code/codepatch.h"
#include "models/code/codestore.h"
#include "models/formats/flags/volumeflags.h"
#include "models/rules/input/runfolder.h"
#include "models/storage/userdata.h"

#include <QDir>
#include <QTemporaryDir>

namespace gpuperch {

namespace {

// A Secret holds 1 MiB, with the job's secret variables.
constexpr qsizetype maxPatchBytes = 768 * 1024;

QString baseKeyOf(const Cluster &cluster, const Delivery &delivery)
{
    const JobSpec &run = delivery.run;
    return (QStringList{cluster.context(), delivery.claimId, storeFolderOf(run), delivery.snapshot->code.folder}
            + volumeWords(run.volumes.value(runVolumeIndex(run))))
        .join(u'\n');
}

Code withPatch(const Snapshot &snapshot, const CodeManifest &base, const QString &patch)
{
    Code code = snapshot.code;
    code.base = base.empty() ? QString() : hashOf(base);
    code.patch = patch;
    return code;
}

/// One call of uploadCode(). It deletes itself when it has reported.
class CodeUpload : public Steps
{
public:
    CodeUpload(Cluster &cluster, const Delivery &delivery, QObject *owner, WaitHandler onProgress,
               const Callback<Code> &done)
        : Steps(owner),
          m_cluster(cluster),
          m_delivery(delivery),
          m_store(storeFolderOf(delivery.run)),
          m_onProgress(std::move(onProgress))
    {
        add(std::bind_front(&CodeUpload::open, this));
        add(std::bind_front(&CodeUpload::findBase, this));
        run([this, done](const Result<void> &outcome) {
            deleteLater();
            const Snapshot &snapshot = *m_delivery.snapshot;
            if (outcome)
                rememberBase(baseKeyOf(m_cluster, m_delivery), snapshot.manifest);
            done(outcome.map([&snapshot] { return withPatch(snapshot, snapshot.manifest, {}); }));
        });
    }

private:
    void open(const Callback<void> &next)
    {
        m_onProgress(Tr::tr("Starting a small pod that puts the code on the volume."));
        m_cluster.files()->open(FilePlace::ofRuns(m_delivery.run, FilePlace::Copying), m_connection.get(), m_onProgress,
                                [this, next](const Result<FileSession *> &session) {
                                    next(session.map([this](FileSession *opened) { m_session = opened; }));
                                });
    }

    void findBase(const Callback<void> &next)
    {
        const auto work = [store = m_store, snapshot = m_delivery.snapshot,
                           key = baseKeyOf(m_cluster, m_delivery)](RemoteShell &shell) {
            return store.findNearest(shell, snapshot->manifest, hashOf(rememberedBase(key)));
        };
        m_session->call<CodeManifest>(work, m_calls.get(), [this, next](const Result<CodeManifest> &base) {
            m_base = base.value_or(CodeManifest());
            if (base && m_base != m_delivery.snapshot->manifest) {
                for (const auto step :
                     {&CodeUpload::stage, &CodeUpload::begin, &CodeUpload::upload, &CodeUpload::finish})
                    add(std::bind_front(step, this));
            }
            next(base.map([](const CodeManifest &) {}));
        });
    }

    void stage(const Callback<void> &next)
    {
        // Not in /tmp, which is often in memory.
        QDir().mkpath(userCacheFolder());
        m_stage.emplace(userCacheFolder() + "/upload-XXXXXX"_L1);
        if (!m_stage->isValid()) {
            next(cannotWrite(userCacheFolder().toUtf8(), m_stage->errorString()));
            return;
        }
        const auto work = [snapshot = m_delivery.snapshot, base = m_base, folder = m_stage->path()] {
            return stageChanges(*snapshot, base, folder);
        };
        new Task<void>(m_calls.get(), work, next);
    }

    void begin(const Callback<void> &next)
    {
        const auto work = [store = m_store, snapshot = m_delivery.snapshot, base = m_base](RemoteShell &shell) {
            return store.begin(shell, snapshot->manifest, base);
        };
        m_session->call<void>(work, m_calls.get(), next);
    }

    void upload(const Callback<void> &next)
    {
        const auto onProgress = [this](const TransferProgress &progress) {
            m_onProgress(Tr::tr("Sending the code: %1").arg(progress.text()));
        };
        m_session->upload(m_stage->path() + "/."_L1, m_store.uploadFolder(), m_calls.get(), onProgress,
                          [next](const Result<TransferReport> &report) {
                              qCInfo(lcFiles).noquote() << (report ? report->text() : logSummaryOf(report.error()));
                              next(report.and_then([](const TransferReport &copied) -> Result<void> {
                                  return copied.skipped.isEmpty() ? Result<void>()
                                                                  : failure({Error::Refused, copied.omissionText()});
                              }));
                          });
    }

    void finish(const Callback<void> &next)
    {
        const auto work = [store = m_store, hash = m_delivery.snapshot->code.hash](RemoteShell &shell) {
            return store.finish(shell, hash);
        };
        m_session->call<void>(work, m_calls.get(), next);
    }

    Cluster &m_cluster;
    const Delivery m_delivery;
    const CodeStore m_store;
    const WaitHandler m_onProgress;
    CodeManifest m_base;
    FileSession *m_session = nullptr;
    // Each of these is declared after what it uses, so that it is destroyed first.
    std::optional<QTemporaryDir> m_stage;
    std::unique_ptr<QObject> m_connection = std::make_unique<QObject>();
    std::unique_ptr<QObject> m_calls = std::make_unique<QObject>();
};

} // namespace

void packCode(const Cluster &cluster, const Delivery &delivery, bool trustsMemory, QObject *owner,
              const Callback<std::optional<Code>> &done)
{
    const auto work = [=, key = baseKeyOf(cluster, delivery)]() -> Result<std::optional<Code>> {
        const Snapshot &snapshot = *delivery.snapshot;
        // Code that needs nothing from the volume comes first, since nothing can then be missing.
        CodeManifest base;
        Result<std::optional<QString>> patch = patchFor(snapshot, base, maxPatchBytes / delivery.runCount);
        if (patch && !*patch && trustsMemory) {
            base = rememberedBase(key);
            patch = patchFor(snapshot, base, maxPatchBytes / delivery.runCount);
        }
        return patch.map([&](const std::optional<QString> &script) {
            return script ? std::optional(withPatch(snapshot, base, *script)) : std::nullopt;
        });
    };
    new Task<std::optional<Code>>(owner, work, done);
}

void uploadCode(Cluster &cluster, const Delivery &delivery, QObject *owner, const WaitHandler &onProgress,
                const Callback<Code> &done)
{
    new CodeUpload(cluster, delivery, owner, onProgress, done);
}

} // namespace gpuperch
