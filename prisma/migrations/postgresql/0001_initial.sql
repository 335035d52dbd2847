-- CreateTable
CREATE TABLE "portolan_head" (
    "id" INTEGER NOT NULL,
    "database_id" TEXT NOT NULL,
    "sequence" BIGINT NOT NULL,
    "logged_at" BIGINT NOT NULL,
    "pruned_through" BIGINT NOT NULL,

    CONSTRAINT "portolan_head_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "portolan_resource" (
    "id" TEXT NOT NULL,
    "type" TEXT NOT NULL,
    "document" TEXT NOT NULL,

    CONSTRAINT "portolan_resource_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "portolan_log" (
    "sequence" BIGINT NOT NULL,
    "revision" BIGINT NOT NULL,
    "kind" TEXT NOT NULL,
    "topic" TEXT NOT NULL,
    "resource_id" TEXT,
    "runtime_id" TEXT,
    "host" TEXT,
    "logged_at" BIGINT NOT NULL,
    "happened_at" BIGINT NOT NULL,
    "document" TEXT NOT NULL,

    CONSTRAINT "portolan_log_pkey" PRIMARY KEY ("sequence")
);

-- CreateTable
CREATE TABLE "portolan_record" (
    "id" TEXT NOT NULL,
    "type" TEXT NOT NULL,
    "server_id" TEXT NOT NULL,
    "document" TEXT NOT NULL,

    CONSTRAINT "portolan_record_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "portolan_lease" (
    "subject" TEXT NOT NULL,
    "server_id" TEXT NOT NULL,
    "server_name" TEXT NOT NULL,
    "server_host" TEXT NOT NULL,
    "epoch" INTEGER NOT NULL,
    "expires_at" BIGINT NOT NULL,

    CONSTRAINT "portolan_lease_pkey" PRIMARY KEY ("subject")
);

-- CreateTable
CREATE TABLE "portolan_migration" (
    "name" TEXT NOT NULL,

    CONSTRAINT "portolan_migration_pkey" PRIMARY KEY ("name")
);

-- CreateIndex
CREATE INDEX "portolan_log_resource_id_sequence_idx" ON "portolan_log"("resource_id", "sequence");

-- CreateIndex
CREATE INDEX "portolan_log_kind_sequence_idx" ON "portolan_log"("kind", "sequence");
