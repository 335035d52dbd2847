-- DropIndex
DROP INDEX "portolan_log_kind_sequence_idx";

-- AlterTable
ALTER TABLE "portolan_head" ADD COLUMN     "pruned_logged_at" BIGINT;

-- AlterTable
ALTER TABLE "portolan_log" ADD COLUMN     "count_change" INTEGER;

-- CreateTable
CREATE TABLE "portolan_watch_span" (
    "id" TEXT NOT NULL,
    "runtime_id" TEXT NOT NULL,
    "since" BIGINT NOT NULL,
    "until" BIGINT NOT NULL,
    "is_open" BOOLEAN NOT NULL,

    CONSTRAINT "portolan_watch_span_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "portolan_watch_span_runtime_id_since_idx" ON "portolan_watch_span"("runtime_id", "since");

-- CreateIndex
CREATE INDEX "portolan_log_kind_sequence_resource_id_count_change_idx" ON "portolan_log"("kind", "sequence", "resource_id", "count_change");

-- CreateIndex
CREATE INDEX "portolan_log_logged_at_sequence_idx" ON "portolan_log"("logged_at", "sequence");
