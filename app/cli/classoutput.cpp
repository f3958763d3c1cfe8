#include "app/cli/classoutput.h"

#include "models/rules/classes/classnames.h"

namespace gpuperch::cli {

namespace {

Json seatFields(const Seat &seat)
{
    return {{"student", seat.student.id}, {"name", seat.student.name}, {"namespace", seat.nameSpace}};
}

} // namespace

void printAdmissions(Format format, const QString &className, const QList<Admission> &admissions)
{
    JsonArray array;
    QList<QStringList> rows{{u"STUDENT"_s, u"NAME"_s, u"NAMESPACE"_s, u"CHANGE"_s, u"KUBECONFIG"_s}};
    for (Admission admission : admissions) {
        Seat &seat = admission.seat;
        // In a dry run it has not been made.
        if (seat.nameSpace.isEmpty())
            seat.nameSpace = namespacesFor(className, seat.student).first();
        overlay(array.emplace_back(seatFields(seat)), {{"kubeconfig", admission.file},
                                                       {"change", admission.changeName()},
                                                       {"expiresAt", timeValue(seat.expiresAt)}});
        rows.append({oneLine(seat.student.id, 40), orDash(oneLine(seat.student.name, 40)), seat.nameSpace,
                     admission.changeName(), admission.file});
    }
    format == Format::Table ? printTable(rows) : printData(format, array);
}

void printStandings(Format format, const QList<Standing> &standings)
{
    JsonArray array;
    QList<QStringList> rows{{u"STUDENT"_s, u"NAME"_s, u"STATE"_s, u"JOBS"_s, u"GPUS"_s, u"JOB"_s, u"WHY"_s}};
    for (const Standing &each : standings) {
        const QString job = each.job ? each.job->name : QString();
        overlay(array.emplace_back(seatFields(each.seat)),
                {{"state", each.stateName()},
                 {"jobs", each.jobs.size()},
                 {"gpus", each.gpus},
                 {"job", job},
                 {"reason", nameOf(each.job && !each.message.isEmpty() ? each.job->progress.reason : Reason::None)},
                 {"message", each.message},
                 {"expiresAt", timeValue(each.seat.expiresAt)}});
        rows.append({oneLine(each.seat.student.id, 40), orDash(oneLine(each.seat.student.name, 40)), each.stateName(),
                     QString::number(each.jobs.size()), QString::number(each.gpus), orDash(job), each.message});
    }
    if (format != Format::Table) {
        printData(format, array);
        return;
    }
    printTable(rows);
    note(standingsSummary(standings));
}

void printEnding(Format format, const ClassEnding &ending)
{
    JsonArray array;
    for (const Seat &seat : ending.seats)
        array.emplace_back(seatFields(seat))["volumesKept"] = !ending.deletesVolumes;
    if (format == Format::Table)
        printLine(Tr::tr("%1 has ended for %2.").arg(ending.className, studentCountText(ending.seats.size())));
    else
        printData(format, array);
}

} // namespace gpuperch::cli
