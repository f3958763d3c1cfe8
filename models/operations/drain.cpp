#include "models/operations/drain.h"

#include "base/duration.h"
#include "base/steps.h"

namespace gpuperch {

using namespace std::chrono_literals;

Drain::Drain(Nodes &nodes, NodeControl &control, Request request, QObject *parent, Clock &clock)
    : QObject(parent),
      m_nodes(nodes),
      m_control(control),
      m_request(std::move(request)),
      m_pause(clock, [this] { look(); }),
      m_deadline(clock, [this] {
          fail(Tr::tr("%1 is not empty after %2.").arg(m_request.node, durationText(m_request.timeout)));
      })
{
}

void Drain::start(Callback<void> done)
{
    m_done = std::move(done);
    // Asked first, so that a drain that cannot be finished does not leave the node cordoned.
    m_control.fetchDenials(m_calls, [this](const Result<NodeDenials> &denials) {
        if (!denials || !denials->drain.isEmpty()) {
            finish(failure(denials ? Error{Error::Forbidden, denials->drain} : denials.error()));
            return;
        }
        m_control.setCordoned(m_request.node, true, m_calls, [this](const Result<void> &cordoned) {
            if (!cordoned) {
                finish(cordoned);
                return;
            }
            m_deadline.start(m_request.timeout);
            look();
        });
    });
}

void Drain::look()
{
    m_nodes.listPods(m_request.node, false, m_calls, [this](const Result<QList<NodePod>> &pods) {
        if (!m_done)
            return;
        m_trouble = pods ? QString() : pods.error().message;
        if (pods)
            evictEach(*pods);
        else if (pods.error().kind == Error::Unreachable)
            m_pause.start(2s);
        else
            fail(Tr::tr("The pods of %1 cannot be listed.").arg(m_request.node));
    });
}

void Drain::evictEach(const QList<NodePod> &pods)
{
    m_pods = pods;
    m_pods.removeIf([](const NodePod &pod) { return pod.fate == NodePod::Stays; });
    const auto giveUp = [this](const NodePod &pod, const QString &sentence) {
        m_givenUp.insert(pod.uid);
        m_sentences.insert(pod.uid, sentence);
    };
    QList<NodePod> due;
    const bool isFirstLook = m_seen.isEmpty();
    for (const NodePod &pod : std::as_const(m_pods)) {
        const bool isNew = !m_seen.contains(pod.uid);
        m_seen.insert(pod.uid);
        if (pod.isLeaving) {
            m_givenUp.remove(pod.uid);
            m_sentences.insert(pod.uid, Tr::tr("It is stopping. A node that does not answer cannot confirm its end."));
        } else if (isNew && m_evictedControllers.contains(pod.controller)) {
            // Evicting each successor too would use up its job's attempts.
            giveUp(pod, Tr::tr("It was started here again, since it may run on closed (cordoned) nodes. Suspend or "
                               "delete the job that owns it."));
        } else if (isNew && !isFirstLook) {
            giveUp(pod, Tr::tr("It came after the drain had begun. Somebody may have uncordoned the node."));
        } else if (pod.needsConsent() && !m_request.agreedLosses.contains(pod.uid)) {
            giveUp(pod, Tr::tr("Evicting it would lose work, which you have not agreed to."));
        } else if (!m_givenUp.contains(pod.uid)) {
            due.append(pod);
        }
    }
    forEachInTurn(due, m_calls, std::bind_front(&Drain::evict, this),
                  [this](const Result<void> &) { concludeRound(); });
}

void Drain::evict(const NodePod &pod, const Callback<void> &next)
{
    if (!m_done)
        return;
    m_control.evict(pod, m_calls, [this, pod, next](const Result<QString> &obstacle) {
        const bool isLeaving = obstacle && obstacle->isEmpty();
        m_sentences.insert(pod.uid, isLeaving  ? Tr::tr("It is stopping.")
                                    : obstacle ? *obstacle
                                               : obstacle.error().message);
        if (isLeaving && !pod.controller.isEmpty())
            m_evictedControllers.insert(pod.controller);
        if (!obstacle && obstacle.error().kind != Error::Unreachable)
            m_givenUp.insert(pod.uid);
        next({});
    });
}

void Drain::concludeRound()
{
    if (!m_done)
        return;
    QHash<QString, QString> remaining;
    for (const NodePod &pod : std::as_const(m_pods))
        remaining.insert(pod.uid, pod.isLeaving ? Tr::tr("It is stopping.") : m_sentences.value(pod.uid));
    if (std::exchange(m_remaining, remaining) != remaining)
        emit progressed();
    if (m_pods.isEmpty())
        finish({});
    else if (std::ranges::all_of(m_pods, [this](const NodePod &pod) { return m_givenUp.contains(pod.uid); }))
        fail(Tr::tr("%1 could not be emptied.").arg(m_request.node));
    else
        m_pause.start(1s);
}

void Drain::fail(const QString &cause)
{
    QStringList lines;
    if (!m_trouble.isEmpty())
        lines.append(m_trouble);
    for (const NodePod &pod : std::as_const(m_pods))
        lines.append(u"%1/%2: %3"_s.arg(pod.nameSpace, pod.name,
                                        m_sentences.value(pod.uid, Tr::tr("The cluster has not answered yet."))));
    const QString advice = Tr::tr("It stays cordoned. Drain it again to go on.");
    finish(failure({Error::Refused, (cause + u' ' + advice + u'\n' + firstLinesOf(lines, 10)).trimmed()}));
}

void Drain::finish(const Result<void> &outcome)
{
    m_pause.stop();
    m_deadline.stop();
    m_calls->deleteLater();
    std::exchange(m_done, nullptr)(outcome);
}

} // namespace gpuperch
