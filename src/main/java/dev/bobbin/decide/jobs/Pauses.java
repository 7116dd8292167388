package dev.bobbin.decide.jobs;

import dev.bobbin.model.request.Action;
import dev.bobbin.model.request.Command;
import dev.bobbin.model.state.Decisions;
import dev.bobbin.model.state.Maintenance;
import dev.bobbin.model.state.RecordKind;
import java.time.Instant;

/** Starts and ends maintenance. While it lasts, neither a job nor a further attempt starts. */
final class Pauses {
    private final Board board;

    Pauses(Board board) {
        this.board = board;
    }

    /** Asking for the present state changes nothing, so the record keeps who brought it about. */
    Maintenance set(Command command, Action.SetMaintenance wanted, Instant now) {
        if (wanted.on() != board.occupancy().maintenance().paused()) {
            Maintenance changed = new Maintenance(wanted.on(), command.sender(), now, wanted.reason());
            board.occupancy().set(changed);
            board.active(job -> job.retryTime().isPresent()).forEach(board.timeouts()::follow);
            Decisions decisions = board.journal().decisions();
            decisions.put(RecordKind.MAINTENANCE, Maintenance.RECORD, changed);
            decisions.add(Decisions.Note.of(
                    null, wanted.on() ? "Dispatch was paused" : "Dispatch was resumed", command.sender()));
        }
        return board.occupancy().maintenance();
    }
}
