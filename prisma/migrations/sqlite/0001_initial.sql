-- CreateTable
CREATE TABLE "portolan_head" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "database_id" TEXT NOT NULL,
    "sequence" BIGINT NOT NULL,
    "logged_at" BIGINT NOT NULL,
    "pruned_through" BIGINT NOT NULL
);

-- CreateTable
CREATE TABLE "portolan_resource" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "type" TEXT NOT NULL,
    "document" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "portolan_log" (
    "sequence" BIGINT NOT NULL PRIMARY KEY,
    "revision" BIGINT NOT NULL,
    "kind" TEXT NOT NULL,
    "topic" TEXT NOT NULL,
    "resource_id" TEXT,
    "runtime_id" TEXT,
    "host" TEXT,
    "logged_at" BIGINT NOT NULL,
    "happened_at" BIGINT NOT NULL,
    "document" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "portolan_record" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "type" TEXT NOT NULL,
    "server_id" TEXT NOT NULL,
    "document" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "portolan_lease" (
    "subject" TEXT NOT NULL PRIMARY KEY,
    "server_id" TEXT NOT NULL,
    "server_name" TEXT NOT NULL,
    "server_host" TEXT NOT NULL,
    "epoch" INTEGER NOT NULL,
    "expires_at" BIGINT NOT NULL
);

-- CreateTable
CREATE TABLE "portolan_migration" (
    "name" TEXT NOT NULL PRIMARY KEY
);

-- CreateIndex
CREATE INDEX "portolan_log_resource_id_sequence_idx" ON "portolan_log"("resource_id", "sequence");

-- CreateIndex
CREATE INDEX "portolan_log_kind_sequence_idx" ON "portolan_log"("kind", "sequence");
